-- Leaves at most one wake-up waiting, however long the relay is away.
if redis.call('EXISTS', KEYS[1]) == 0 then
  redis.call('RPUSH', KEYS[1], 1)
  redis.call('EXPIRE', KEYS[1], 60)
end
