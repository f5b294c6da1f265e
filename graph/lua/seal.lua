-- Returns the account's seal, making one unless there is one from this Redis's history.
local stamp, random, seconds = ARGV[1], ARGV[2], ARGV[3]
local seal = redis.call('GET', KEYS[1])
if not seal or string.sub(seal, 1, #stamp) ~= stamp then seal = stamp .. random end
redis.call('SET', KEYS[1], seal, 'EX', seconds)
return seal
