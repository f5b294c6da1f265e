-- Inserts an id into each timeline that exists. Returns how many took it and how many had it.
local id, size = ARGV[1], tonumber(ARGV[2])
local low, high = unpack_fields('<I4I4', id)
-- HEADER - 1 and HEADER + 7. As numbers, they would be formatted anew for every call.
local COUNT_OFFSET, FIRST_SLOT_END = '32', '40'
local inserted, duplicates, as_newest = 0, 0, {}

local function insert_anywhere(key)
  local value = call('GET', key)
  local floor, spare, start = parts(value)
  if is_below(id, floor) then return end
  local at, present = locate(value, start, id)
  if present then
    duplicates = duplicates + 1
    return
  end
  local front = sub(value, start, at - 1) .. id
  if spare > 0 then
    call('SETRANGE', key, COUNT_OFFSET, spare_slots(spare - 1, sub(front, 1, 8)) .. front)
  else
    call('SET', key, lay_out(sub(value, 1, IDENTITY), floor, size, front, value, at), 'KEEPTTL')
  end
  inserted = inserted + 1
end

local keys = KEYS
for i = 1, #keys do
  local key = keys[i]
  local head = call('GETRANGE', key, COUNT_OFFSET, FIRST_SLOT_END)
  if head ~= '' then
    local spare, top_low, top_high = 0
    if #head == 9 then spare, top_low, top_high = unpack_fields('<BI4I4', head) end
    if spare > 0 and (high > top_high or (high == top_high and low > top_low)) then
      as_newest[spare] = as_newest[spare] or spare_slots(spare - 1, id) .. id
      call('SETRANGE', key, COUNT_OFFSET, as_newest[spare])
      inserted = inserted + 1
    else
      insert_anywhere(key)
    end
  end
end
return {inserted, duplicates}
