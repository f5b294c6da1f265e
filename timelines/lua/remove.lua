-- Removes an id from each timeline that has it. Returns how many did.
local id, removed = ARGV[1], 0
for _, key in ipairs(KEYS) do
  local value = call('GET', key)
  if value then
    local _, spare, ids = parts(value)
    local newer, present = locate(ids, id)
    if present then
      local before = HEADER + spare * 8 + newer
      call('SET', key, sub(value, 1, before) .. sub(value, before + 9), 'KEEPTTL')
      removed = removed + 1
    end
  end
end
return removed
