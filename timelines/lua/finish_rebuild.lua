-- Merges ids from PostgreSQL with those pushed meanwhile, if the rebuild's token still stands.
local identity, floor, ids, size, seconds = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4]), ARGV[5]
local value = call('GET', KEYS[1])
if not value or sub(value, 1, IDENTITY) ~= identity then return 0 end

local pushed_floor, _, start = parts(value)
for pushed_at = start, #value, 8 do
  local id = sub(value, pushed_at, pushed_at + 7)
  local at, present = locate(ids, 1, id)
  if not present then ids = sub(ids, 1, at - 1) .. id .. sub(ids, at) end
end

if is_below(floor, pushed_floor) then floor = pushed_floor end
local floor_at, floor_present = locate(ids, 1, floor)
ids = sub(ids, 1, floor_present and floor_at + 7 or floor_at - 1)

local finished = sub(identity, 1, 16) .. string.rep('\0', 8)
call('SET', KEYS[1], lay_out(finished, floor, size, ids, '', 1), 'EX', seconds)
return 1
