-- Puts an empty, unfinished timeline under the key, so that pushes land while PostgreSQL is read.
-- Returns 0 if someone else has already begun or finished one with this stamp and version.
local identity, size, milliseconds = ARGV[1], tonumber(ARGV[2]), ARGV[3]
if call('GETRANGE', KEYS[1], 0, 15) == sub(identity, 1, 16) then return 0 end
call('SET', KEYS[1], lay_out(identity, string.rep('\0', 8), size, '', '', 1), 'PX', milliseconds)
return 1
