-- Texts and their inverted index. Each key ends with the name of the space.
--
--   text-values:, text-bodies:   values and texts by key (hashes)
--   text-keys:                   the keys in order (sorted set)
--   text-tokens:, text-numbers:  by key, a text's number and tokens; by number, its key (hashes)
--   text-index:                  "TOKEN NUMBER" for each token of each text (sorted set)
--   text-counts:                 the last serial, and the sum of the texts' lengths (hash)
local SERIAL = 4096 -- a number is a serial times this, plus a length

local function drop_texts(space)
  local count = call('ZCARD', P .. 'text-keys:' .. space)
  for _, part in ipairs({'values', 'bodies', 'keys', 'tokens', 'numbers', 'index', 'counts'}) do
    call('UNLINK', P .. 'text-' .. part .. ':' .. space)
  end
  return count
end

local function remove_text(space, key)
  local number, tokens = string.match(call('HGET', P .. 'text-tokens:' .. space, key) or '', '^(%d+) (.*)$')
  if not number then return end
  for token in string.gmatch(tokens, '[^ ]+') do call('ZREM', P .. 'text-index:' .. space, token .. ' ' .. number) end
  for _, part in ipairs({'values', 'bodies', 'tokens'}) do call('HDEL', P .. 'text-' .. part .. ':' .. space, key) end
  call('HDEL', P .. 'text-numbers:' .. space, number)
  call('ZREM', P .. 'text-keys:' .. space, key)
  call('HINCRBY', P .. 'text-counts:' .. space, 'length', string.format('%d', -(tonumber(number) % SERIAL)))
end

-- After the space come the key, value, text, length and tokens of each text.
function op.put_texts(space)
  for i = 3, #ARGV, 5 do
    local key, value, text, length, tokens = unpack(ARGV, i, i + 4)
    if call('HGET', P .. 'text-bodies:' .. space, key) ~= text then
      local number = string.format('%.0f', call('HINCRBY', P .. 'text-counts:' .. space, 'serial', 1) * SERIAL + length)
      remove_text(space, key)
      for token in string.gmatch(tokens, '[^ ]+') do call('ZADD', P .. 'text-index:' .. space, 0, token .. ' ' .. number) end
      call('HSET', P .. 'text-bodies:' .. space, key, text)
      call('HSET', P .. 'text-tokens:' .. space, key, number .. ' ' .. tokens)
      call('HSET', P .. 'text-numbers:' .. space, number, key)
      call('ZADD', P .. 'text-keys:' .. space, 0, key)
      call('HINCRBY', P .. 'text-counts:' .. space, 'length', length)
    end
    call('HSET', P .. 'text-values:' .. space, key, value)
  end
  return OK
end

-- After the space come the keys.
function op.remove_texts(space)
  for i = 3, #ARGV do remove_text(space, ARGV[i]) end
  if call('EXISTS', P .. 'text-keys:' .. space) == 0 then drop_texts(space) end
  return OK
end

op.drop_texts = drop_texts

function op.count_texts(space)
  return {call('ZCARD', P .. 'text-keys:' .. space), tonumber(call('HGET', P .. 'text-counts:' .. space, 'length') or 0)}
end

-- After the space come numbers. Returns the number, key and value of each text that is there.
function op.get_texts(space)
  local found = {}
  for i = 3, #ARGV do
    local key = call('HGET', P .. 'text-numbers:' .. space, ARGV[i])
    if key then
      found[#found + 1] = ARGV[i]
      found[#found + 1] = key
      found[#found + 1] = call('HGET', P .. 'text-values:' .. space, key)
    end
  end
  return found
end

-- Returns the key, value and text of each text in a range of keys.
function op.read_texts(space, after, limit)
  local found = {}
  for i, key in ipairs(call('ZRANGEBYLEX', P .. 'text-keys:' .. space, '(' .. after, '+', 'LIMIT', 0, limit)) do
    found[3 * i - 2], found[3 * i - 1], found[3 * i] = key, call('HGET', P .. 'text-values:' .. space, key), call('HGET', P .. 'text-bodies:' .. space, key)
  end
  return found
end
