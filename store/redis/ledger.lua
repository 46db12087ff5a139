-- The ledger. An account is JSON, as package storage encodes it.
--
--   accounts, account-keys   accounts by key (hash), and their keys in order (sorted set)
--   usage, usage-rows        running sums by row (hash), and the rows in order (sorted set)
--   usage-days               the days that have rows (sorted set)
--
-- A row's name is its label, day, tenant, value, agent and model, each followed by a NUL.
local RUNS, CALLS = 1, 9

local function add_to_row(row, sums, times)
  local total, i = {}, 0
  for number in string.gmatch(call('HGET', P .. 'usage', row) or string.rep('0 ', #sums), '%S+') do
    i = i + 1
    total[i] = string.format('%.0f', tonumber(number) + times * sums[i])
  end
  if tonumber(total[RUNS]) == 0 and tonumber(total[CALLS]) == 0 then
    call('HDEL', P .. 'usage', row)
    call('ZREM', P .. 'usage-rows', row)
  elseif call('HSET', P .. 'usage', row, table.concat(total, ' ')) == 1 then
    call('ZADD', P .. 'usage-rows', 0, row)
  end
end

local function add_account(account, times)
  local labels = account.labels or {}
  labels[''] = ''
  for _, line in ipairs(account.lines) do
    call('ZADD', P .. 'usage-days', line.day, line.day)
    for label, value in pairs(labels) do
      add_to_row(table.concat({label, line.day, account.tenant, value, account.agent, line.model, ''}, '\0'), line.sums, times)
    end
  end
end

local function put_account(text)
  local account = cjson.decode(text)
  local old = call('HGET', P .. 'accounts', account.key)
  if old == text then return end
  call('HSET', P .. 'accounts', account.key, text)
  if old then add_account(cjson.decode(old), -1) else call('ZADD', P .. 'account-keys', 0, account.key) end
  add_account(account, 1)
end

-- Takes any number of accounts.
function op.put_accounts()
  for i = 2, #ARGV do put_account(ARGV[i]) end
  return OK
end

-- Returns the members of a sorted set that lie in a range, each followed by its value in a hash.
function op.page(set, hash, after, before, limit)
  local entries = {}
  for i, key in ipairs(call('ZRANGEBYLEX', P .. set, '(' .. after, '(' .. before, 'LIMIT', 0, limit)) do
    entries[2 * i - 1], entries[2 * i] = key, call('HGET', P .. hash, key)
  end
  return entries
end
