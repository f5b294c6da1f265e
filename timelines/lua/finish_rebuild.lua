-- Merges ids from PostgreSQL with those pushed meanwhile, if the rebuild's token still stands.
local identity, floor, ids, size, seconds = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4]), ARGV[5]
local value = call('GET', KEYS[1])
if not value or sub(value, 1, IDENTITY) ~= identity then return 0 end

local pushed_floor, _, pushed = parts(value)
for at = 1, #pushed, 8 do
  local id = sub(pushed, at, at + 7)
  local newer, present = locate(ids, id)
  if not present then ids = sub(ids, 1, newer) .. id .. sub(ids, newer + 1) end
end

if is_below(floor, pushed_floor) then floor = pushed_floor end
local above, floor_present = locate(ids, floor)
ids = sub(ids, 1, floor_present and above + 8 or above)

local finished = sub(identity, 1, 16) .. string.rep('\0', 8)
call('SET', KEYS[1], lay_out(finished, floor, ids, size), 'EX', seconds)
return 1
