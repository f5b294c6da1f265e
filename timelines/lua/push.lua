-- Inserts an id into each timeline that exists. Returns how many took it and how many had it.
local id, size = ARGV[1], tonumber(ARGV[2])
local low, high = unpack_halves('<I4I4', id)
local head_end, count_offset = tostring(HEADER + MOST_SPARE * 8 + 7), tostring(HEADER - 1)
local inserted, duplicates = 0, 0

local as_newest = {}
for spare = 1, MOST_SPARE do as_newest[spare] = spare_slots(spare - 1) .. id end

local function insert_anywhere(key)
  local value = call('GET', key)
  local floor, spare, ids = parts(value)
  if is_below(id, floor) then return end
  local newer, present = locate(ids, id)
  if present then
    duplicates = duplicates + 1
    return
  end
  local front = sub(ids, 1, newer) .. id
  if spare > 0 then
    call('SETRANGE', key, count_offset, spare_slots(spare - 1) .. front)
  else
    ids = front .. sub(ids, newer + 1)
    call('SET', key, lay_out(sub(value, 1, IDENTITY), floor, ids, size), 'KEEPTTL')
  end
  inserted = inserted + 1
end

for _, key in ipairs(KEYS) do
  local head = call('GETRANGE', key, '0', head_end)
  if head ~= '' then
    local spare = string.byte(head, HEADER)
    local newest_at = HEADER + spare * 8 + 1
    if spare > 0 and #head > newest_at and compare(head, newest_at, low, high) < 0 then
      call('SETRANGE', key, count_offset, as_newest[spare])
      inserted = inserted + 1
    else
      insert_anywhere(key)
    end
  end
end
return {inserted, duplicates}
