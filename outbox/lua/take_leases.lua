-- Leases each key that holds nothing from this Redis's history. Returns 1 or 0 for each.
local stamp, lease, milliseconds = ARGV[1], ARGV[2], ARGV[3]
local granted = {}
for i, key in ipairs(KEYS) do
  if redis.call('GETRANGE', key, 0, #stamp - 1) == stamp then
    granted[i] = 0
  else
    redis.call('SET', key, lease, 'PX', milliseconds)
    granted[i] = 1
  end
end
return granted
