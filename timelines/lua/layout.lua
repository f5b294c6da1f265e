-- A timeline is one string:
--
--   stamp (8) | version (8) | token (8) | floor (8) | spare count (1) | spare slots | ids
--
-- Ids are 8 little-endian bytes each, newest first. They stay strings, because a Lua number is a
-- double. The spare slots let most pushes be one small write in place.
local IDENTITY, HEADER, MOST_SPARE = 24, 33, 16
local call, sub, unpack_halves = redis.call, string.sub, struct.unpack

-- Negative, zero or positive as the id at `at` in `text` is below, equal to or above low/high.
local function compare(text, at, low, high)
  local its_low, its_high = unpack_halves('<I4I4', text, at)
  if its_high ~= high then return its_high - high end
  return its_low - low
end

local function parts(value)
  local spare = string.byte(value, HEADER)
  return sub(value, IDENTITY + 1, HEADER - 1), spare, sub(value, HEADER + spare * 8 + 1)
end

-- How many bytes of `ids` are newer than `id`, and whether `id` itself comes next.
local function locate(ids, id)
  local low, high = unpack_halves('<I4I4', id)
  local from, to = 0, #ids / 8
  while from < to do
    local middle = math.floor((from + to) / 2)
    if compare(ids, middle * 8 + 1, low, high) > 0 then from = middle + 1 else to = middle end
  end
  return from * 8, sub(ids, from * 8 + 1, from * 8 + 8) == id
end

local function is_below(id, floor)
  return compare(id, 1, unpack_halves('<I4I4', floor)) < 0
end

local function spare_slots(count)
  return string.char(count) .. string.rep('\0', count * 8)
end

-- A whole value with room for no more than `size` ids. Trimming raises the floor.
local function lay_out(identity, floor, ids, size)
  local spare = math.min(MOST_SPARE, math.ceil(size / 32))
  if #ids > (size - spare) * 8 then
    ids = sub(ids, 1, (size - spare) * 8)
    floor = sub(ids, -8)
  end
  return identity .. floor .. spare_slots(spare) .. ids
end
