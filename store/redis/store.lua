-- Every change to the store is one call of this script, and so is atomic. Each
-- operation checks before it writes. KEYS[1] is the prefix of all keys.
--
--   log:ID, records:ID, posts:ID   a head (hash), its records (list) and posts (hash)
--   claim:ID                       owner, token and last batch (hash)
--   owner:NAME                     the lease, which is also the name of the owner's channel
--   held:NAME, posted:NAME         by log: the owner's tokens, and a number that each post changes
--   index:KIND:TERM                logs by creation and id (sorted set, in lexical order)
--   wake, waiting                  logs by wake time (sorted set), and those with posts (set)
--   kv:SPACE, keys:SPACE           values (hash) and their keys in order (sorted set)
--   tenants                        the number of each tenant's logs (hash)
local TENANT_KIND = '^synth%.tenant/([^/]+)/(.*)$'

local function server_id()
  local info = redis.pcall('INFO', 'server')
  return type(info) == 'string' and string.match(info, 'run_id:(%x+)')
end

local function connected(owner)
  local reply = redis.pcall('PUBSUB', 'NUMSUB', P .. 'owner:' .. owner)
  return reply[2] and reply[2] > 0
end

-- An owner whose subscription is gone is dead at once, unless this server never
-- saw it, as after a restart: then it has the rest of its lease.
local known = {}
local function alive(owner)
  if owner and known[owner] == nil then
    local seen_by = call('GET', P .. 'owner:' .. owner)
    known[owner] = seen_by and (seen_by == '' or connected(owner) or seen_by ~= server_id())
  end
  return owner and known[owner]
end

local function holder(id)
  return unpack(call('HMGET', P .. 'claim:' .. id, 'owner', 'token', 'batch'))
end

local function unclaim(id, owner)
  call('DEL', P .. 'claim:' .. id)
  call('HDEL', P .. 'held:' .. owner, id)
  call('HDEL', P .. 'posted:' .. owner, id)
end

local function last_seq(id)
  return tonumber(call('HGET', P .. 'log:' .. id, 'seq') or 0)
end

-- index adds a log to the indexes that its head names (ZADD), or removes it (ZREM).
-- The logs of all tenants also share indexes by status, under the kind of a tenant without a name.
local function index(id, command)
  local kind, terms, place = unpack(call('HMGET', P .. 'log:' .. id, 'kind', 'terms', 'place'))
  local function change(under, term)
    local key = P .. 'index:' .. #under .. ':' .. under .. ':' .. term
    if command == 'ZADD' then call('ZADD', key, 0, place) else call('ZREM', key, place) end
  end
  local tenant, own_kind = string.match(kind, TENANT_KIND)
  for _, term in ipairs(cjson.decode(terms)) do
    change(kind, term)
    if tenant and string.match(term, '^status:') then change('synth.tenant//' .. own_kind, term) end
  end
end

local function count_log(kind, change)
  local tenant = string.match(kind, TENANT_KIND)
  if tenant and call('HINCRBY', P .. 'tenants', tenant, change) == 0 then call('HDEL', P .. 'tenants', tenant) end
end

function op.renew(owner, lease)
  call('SET', P .. 'owner:' .. owner, connected(owner) and server_id() or '', 'PX', lease)
  return OK
end

function op.withdraw(owner)
  for _, id in ipairs(call('HKEYS', P .. 'held:' .. owner)) do unclaim(id, owner) end
  call('DEL', P .. 'owner:' .. owner)
  return OK
end

-- Returns the log's last number, or -1 if it has another owner.
function op.claim(id, owner, token)
  local old, old_token = holder(id)
  if old ~= owner or old_token ~= token then
    if old == owner and tonumber(old_token) > tonumber(token) or old ~= owner and alive(old) then return -1 end
    if old then unclaim(id, old) end
    call('HSET', P .. 'claim:' .. id, 'owner', owner, 'token', token, 'batch', 0)
    call('HSET', P .. 'held:' .. owner, id, token)
  end
  return last_seq(id)
end

function op.release(id, owner, token)
  local old, old_token = holder(id)
  if old == owner and old_token == token then unclaim(id, owner) end
  return OK
end

-- After these arguments come the records and then the keys of the taken posts.
-- An empty kind leaves the head as it is.
function op.append(id, owner, token, batch, seq, count, created, updated, place, kind, name, status, labels, wake, summary, terms, account)
  local old, old_token, old_batch = holder(id)
  local ours, stored, log = old == owner and old_token == token, last_seq(id), P .. 'log:' .. id
  if ours and tonumber(old_batch) >= tonumber(batch) then return OK end
  if stored < tonumber(seq) then return BEHIND end
  if not ours or stored > tonumber(seq) then return NOT_OWNER end

  -- Out of memory, Redis refuses a script's first write or none.
  call('HSET', P .. 'claim:' .. id, 'batch', batch)
  if stored == 0 then
    call('HSET', log, 'kind', kind, 'created', created, 'place', place, 'terms', '[]')
    count_log(kind, 1)
  end
  if account ~= '' then put_account(account) end
  if kind ~= '' then
    index(id, 'ZREM')
    call('HSET', log, 'name', name, 'status', status, 'labels', labels, 'wake', wake, 'summary', summary, 'terms', terms)
    index(id, 'ZADD')
    if wake == '' then call('ZREM', P .. 'wake', id) else call('ZADD', P .. 'wake', wake, id) end
  end
  local last = 18 + count
  for i = 19, last do call('RPUSH', P .. 'records:' .. id, ARGV[i]) end
  if last > 18 then call('HSET', log, 'updated', updated, 'seq', stored + count) end
  for i = last + 1, #ARGV do call('HDEL', P .. 'posts:' .. id, ARGV[i]) end
  if #ARGV > last and call('EXISTS', P .. 'posts:' .. id) == 0 then call('SREM', P .. 'waiting', id) end
  return OK
end

-- Takes any number of ids, and returns a row for each that exists.
function op.heads()
  local rows = {}
  for i = 2, #ARGV do
    local row = call('HMGET', P .. 'log:' .. ARGV[i], 'kind', 'name', 'status', 'labels', 'wake', 'summary', 'created', 'updated', 'seq')
    if row[1] then
      if row[3] == 'running' and not alive((holder(ARGV[i]))) then row[3] = 'interrupted' end
      row[10], row[11] = ARGV[i], tostring(call('EXISTS', P .. 'posts:' .. ARGV[i]))
      rows[#rows + 1] = row
    end
  end
  return rows
end

function op.post(id, key, data)
  if last_seq(id) == 0 then return false end
  if call('HSETNX', P .. 'posts:' .. id, key, data) == 1 then
    call('SADD', P .. 'waiting', id)
    local owner = holder(id)
    if owner then call('HINCRBY', P .. 'posted:' .. owner, id, 1) end
  end
  return call('HGET', P .. 'posts:' .. id, key)
end

function op.inbox(id, owner, token)
  local old, old_token = holder(id)
  return old == owner and old_token == token and call('HGETALL', P .. 'posts:' .. id)
end

function op.delete(id)
  local owner = holder(id)
  if alive(owner) then return NOT_OWNER end
  if last_seq(id) == 0 then return NOT_FOUND end
  if owner then unclaim(id, owner) end
  index(id, 'ZREM')
  count_log(call('HGET', P .. 'log:' .. id, 'kind'), -1)
  call('UNLINK', P .. 'log:' .. id, P .. 'records:' .. id, P .. 'posts:' .. id)
  call('ZREM', P .. 'wake', id)
  call('SREM', P .. 'waiting', id)
  return OK
end

function op.put(space, key, value)
  call('HSET', P .. 'kv:' .. space, key, value)
  call('ZADD', P .. 'keys:' .. space, 0, key)
  return OK
end

-- The receipt lets a call whose reply was lost recognise its own work.
function op.add(space, key, value, receipt, keep)
  if call('EXISTS', P .. 'added:' .. receipt) == 1 then return OK end
  if call('HEXISTS', P .. 'kv:' .. space, key) == 1 then return NOT_OWNER end
  call('SET', P .. 'added:' .. receipt, '', 'PX', keep)
  return op.put(space, key, value)
end

function op.remove(space, key)
  call('HDEL', P .. 'kv:' .. space, key)
  call('ZREM', P .. 'keys:' .. space, key)
  return OK
end

function op.scan(space, after, limit)
  local entries = {}
  for i, key in ipairs(call('ZRANGEBYLEX', P .. 'keys:' .. space, '(' .. after, '+', 'LIMIT', 0, limit)) do
    entries[2 * i - 1], entries[2 * i] = key, call('HGET', P .. 'kv:' .. space, key)
  end
  return entries
end

function op.drop_values(space)
  local count = call('ZCARD', P .. 'keys:' .. space)
  call('UNLINK', P .. 'kv:' .. space, P .. 'keys:' .. space)
  return count
end

-- Returns the next cursor, and then the keys. As a script, it reaches the node that has the store.
function op.find_keys(cursor, pattern)
  local reply = call('SCAN', cursor, 'MATCH', pattern, 'COUNT', 5000)
  table.insert(reply[2], 1, reply[1])
  return reply[2]
end

-- The runs of format 1 have yet to be indexed: see synth.Reindex.
function op.upgrade()
  if call('GET', P .. 'format') == '1' then
    op.put('synth/upgrade', 'unindexed', '')
    call('SET', P .. 'format', 2)
  end
  return OK
end
