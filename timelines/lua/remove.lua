-- Removes an id from each timeline that has it. Returns how many did.
local id, removed = ARGV[1], 0
for _, key in ipairs(KEYS) do
  local value = call('GET', key)
  if value then
    local _, _, start = parts(value)
    local at, present = locate(value, start, id)
    if present then
      call('SET', key, sub(value, 1, at - 1) .. sub(value, at + 8), 'KEEPTTL')
      removed = removed + 1
    end
  end
end
return removed
