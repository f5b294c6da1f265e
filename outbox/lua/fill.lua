-- Stores a value under each key whose lease still stands. An empty value frees the key.
local lease, seconds = ARGV[1], ARGV[2]
for i, key in ipairs(KEYS) do
  if redis.call('GET', key) == lease then
    local value = ARGV[i + 2]
    if value == '' then
      redis.call('DEL', key)
    else
      redis.call('SET', key, value, 'EX', seconds)
    end
  end
end
