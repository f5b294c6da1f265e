-- A timeline is one string:
--
--   stamp (8) | version (8) | token (8) | floor (8) | spare count (1) | spare slots | ids
--
-- Ids are 8 little-endian bytes each, newest first. They stay strings, because a Lua number is a
-- double. The spare slots let most pushes be one small write in place, and the first of them holds
-- an id that none in the timeline is above, so that one small read shows where a push belongs.
-- Lua hashes every string that it makes, so these functions avoid copying all the ids.
local IDENTITY, HEADER, MOST_SPARE = 24, 33, 16
local call, sub, unpack_fields = redis.call, string.sub, struct.unpack

-- Whether the id at `at` in `text` is above the one with these halves.
local function is_above(text, at, low, high)
  local its_low, its_high = unpack_fields('<I4I4', text, at)
  return its_high > high or (its_high == high and its_low > low)
end

local function is_below(id, floor)
  return is_above(floor, 1, unpack_fields('<I4I4', id))
end

-- The floor, the spare count, and where the ids start.
local function parts(value)
  local spare = string.byte(value, HEADER)
  return sub(value, IDENTITY + 1, HEADER - 1), spare, HEADER + spare * 8 + 1
end

-- Where `id` belongs among the ids that start at `start` in `text`, and whether it is there.
local function locate(text, start, id)
  local low, high = unpack_fields('<I4I4', id)
  local from, to = 0, (#text - start + 1) / 8
  while from < to do
    local middle = math.floor((from + to) / 2)
    if is_above(text, start + middle * 8, low, high) then from = middle + 1 else to = middle end
  end
  local at = start + from * 8
  return at, sub(text, at, at + 7) == id
end

local function spare_slots(count, newest)
  return string.char(count) .. string.rep(newest, count)
end

-- A whole value with the ids of `front`, then those from `at` on in `text`, and room for no more
-- than `size`. Trimming raises the floor.
local function lay_out(identity, floor, size, front, text, at)
  local spare = math.min(MOST_SPARE, math.ceil(size / 32))
  local room = (size - spare) * 8
  local is_trimmed = #front + #text - at + 1 > room
  front = sub(front, 1, room)
  local rest = sub(text, at, at + room - #front - 1)
  if is_trimmed then floor = sub(rest == '' and front or rest, -8) end
  local newest = front == '' and floor or sub(front, 1, 8)
  return identity .. floor .. spare_slots(spare, newest) .. front .. rest
end
