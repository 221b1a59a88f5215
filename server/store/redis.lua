-- The store, as Redis keeps it. ARGV is an operation's name, the most bytes to hold (0 for no
-- limit), and the operation's arguments. A refusal comes before the first change, since Redis does
-- not undo what a script has done. Format 1 has these keys, each after "flipbook:".
--
--   format, bytes            the format, and the size of what is held
--   asset:ID, document:ID    hash of bytes, size, users; and ttl, for an asset that was given one
--   asset-expiry             assets that are kept for a time, scored by when that is up
--   files:ID                 set of the assets that a document uses
--   list:KIND                sorted set of the ids that are listed
--   session:ID               hash of document, settings, durable, realtime, owner, token, seq, tick,
--                            size
--   log:ID                   list of records
--   snapshots:ID, index:ID   hashes by snapshot number: its bytes, and "SEQ TICK"
--   expiry                   sessions, scored by when they expire
--   free                     set of the realtime sessions that have no owner
--   nodes, lease:NODE        set of nodes, and for each a key that expires
--   owned:NODE               set of a node's sessions

local call, max_bytes = redis.call, tonumber(ARGV[2])
local REAPED_AT_ONCE, LOG_PAGE_BYTES = 256, 1048576

local function key(...)
  return 'flipbook:' .. table.concat({...}, ':')
end

local function refusal(why, kind, id)
  return {err = table.concat({'REFUSED', why, kind or 'session', id or ''}, ' ')}
end

local function now()
  local time = call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- Past its maxmemory, Redis stops a script only at its first write, and never at a deletion. This
-- lets through what a full store needs in order to be read and emptied.
local function even_if_full()
  call('DEL', key('nothing'))
end

local function fits(size)
  return size <= 0 or max_bytes == 0 or (call('GET', key('bytes')) or 0) + size <= max_bytes
end

local function charge(size)
  if size ~= 0 then call('INCRBY', key('bytes'), size) end
end

local function exists(...)
  return call('EXISTS', key(...)) == 1
end

-- Assets and documents --

-- An item is three arguments: its id, whether its bytes are given, and the bytes. The items from
-- ARGV[at] on are one of `kind` and the assets that it uses.
local function refuse_items(kind, at, more_bytes)
  local size, seen = more_bytes, {}
  if not exists(kind, ARGV[at]) then
    for i = at, #ARGV, 3 do
      local its_kind = i == at and kind or 'asset'
      local name = key(its_kind, ARGV[i])
      if not seen[name] and call('EXISTS', name) == 0 then
        if ARGV[i + 1] == '0' then return refusal('missing', its_kind, ARGV[i]) end
        size, seen[name] = size + #ARGV[i + 2], true
      end
    end
  end
  return not fits(size) and refusal('full')
end

local function add_item(kind, at)
  if exists(kind, ARGV[at]) then return false end
  call('HSET', key(kind, ARGV[at]), 'bytes', ARGV[at + 2], 'size', #ARGV[at + 2], 'users', 0)
  charge(#ARGV[at + 2])
  return true
end

local function add_items(kind, at)
  if not add_item(kind, at) then return end
  for i = at + 3, #ARGV, 3 do
    add_item('asset', i)
    if call('SADD', key('files', ARGV[at]), ARGV[i]) == 1 then
      call('HINCRBY', key('asset', ARGV[i]), 'users', 1)
    end
  end
end

-- Takes `fewer` users from an item, and deletes it if nothing keeps it.
local function collect(kind, id, fewer)
  if call('HINCRBY', key(kind, id), 'users', 0 - fewer) > 0 then return end
  if call('ZSCORE', key('list', kind), id) then return end
  if kind == 'asset' and call('ZSCORE', key('asset-expiry'), id) then return end
  charge(0 - call('HGET', key(kind, id), 'size'))
  call('UNLINK', key(kind, id))
  if kind == 'document' then
    for _, asset in ipairs(call('SMEMBERS', key('files', id))) do collect('asset', asset, 1) end
    call('UNLINK', key('files', id))
  end
end

-- Returns whether the asset still has time left. If not, nothing is kept for that reason any more.
local function check_expiry(id)
  local expires = call('ZSCORE', key('asset-expiry'), id)
  if not expires then return false end
  if tonumber(expires) > now() then return true end
  even_if_full()
  call('ZREM', key('asset-expiry'), id)
  if exists('asset', id) then collect('asset', id, 0) end
  return false
end

-- Sessions --

local function read_session(id)
  local row = call('HMGET', key('session', id), 'document', 'durable', 'realtime', 'owner', 'token')
  return row[1] and {id = id, document = row[1], durable = row[2] == '1', realtime = row[3] == '1',
                     owner = row[4], token = row[5]}
end

local function is_gone(session)
  if exists('lease', session.owner) then return false end
  return (session.owner ~= '0' and not session.durable) or
         tonumber(call('ZSCORE', key('expiry'), session.id)) <= now()
end

local function set_owner(session, owner)
  call('HSET', key('session', session.id), 'owner', owner)
  call('SREM', key('owned', session.owner), session.id)
  if owner ~= '0' then call('SADD', key('owned', owner), session.id) end
  if session.realtime then call(owner == '0' and 'SADD' or 'SREM', key('free'), session.id) end
  session.owner = owner
end

local function delete_session(session)
  local id = session.id
  call('SREM', key('owned', session.owner), id)
  call('SREM', key('free'), id)
  call('ZREM', key('expiry'), id)
  call('ZREM', key('list', 'session'), id)
  charge(0 - call('HGET', key('session', id), 'size'))
  call('UNLINK', key('session', id), key('log', id), key('snapshots', id), key('index', id))
  collect('document', session.document, 1)
end

local function find_session(id)
  local session = read_session(id)
  if not session or not is_gone(session) then return session end
  delete_session(session)
end

local function fence(id, node, token)
  local session = read_session(id)
  return session and session.owner == node and session.token == token and exists('lease', node) and
         session
end

local function add_snapshot(id, number, seq, tick, bytes)
  call('HSET', key('snapshots', id), number, bytes)
  call('HSET', key('index', id), number, seq .. ' ' .. tick)
end

local function reap()
  for _, node in ipairs(call('SMEMBERS', key('nodes'))) do
    if not exists('lease', node) then
      local ids = call('SRANDMEMBER', key('owned', node), 16 * REAPED_AT_ONCE)
      for _, id in ipairs(ids) do
        local session = find_session(id)
        if session then set_owner(session, '0') end
      end
      if #ids == 0 then call('SREM', key('nodes'), node) end
    end
  end
  local expired = call('ZRANGEBYSCORE', key('expiry'), '-inf', now(), 'LIMIT', 0, REAPED_AT_ONCE)
  for _, id in ipairs(expired) do find_session(id) end
  expired = call('ZRANGEBYSCORE', key('asset-expiry'), '-inf', now(), 'LIMIT', 0, 4 * REAPED_AT_ONCE)
  for _, id in ipairs(expired) do check_expiry(id) end
end

-- Operations --

local operations = {}

-- A command that is denied halfway through an operation would leave that half done.
local function denied_command()
  if not redis.acl_check_cmd then return end -- Before Redis 7.
  local argument_counts = {
    del = 1, exists = 1, get = 1, hdel = 2, hget = 2, hgetall = 1, hincrby = 3, hmget = 2, hset = 3,
    hstrlen = 2, incrby = 2, llen = 1, lrange = 3, rpush = 2, sadd = 2, set = 2, setnx = 2,
    smembers = 1, srandmember = 2, srem = 2, time = 0, unlink = 1, zadd = 3, zcard = 1,
    zrangebylex = 3, zrangebyscore = 3, zrem = 2, zscore = 2}
  for name, count in pairs(argument_counts) do
    if not redis.acl_check_cmd(name, unpack({key('nothing'), '0', '0'}, 1, count)) then return name end
  end
end

function operations.adopt(format)
  local denied = denied_command()
  if denied then return refusal('denied', 'session', denied) end
  even_if_full()
  call('SETNX', key('format'), format)
  return tonumber(call('GET', key('format'))) > tonumber(format) and refusal('format') or 1
end

function operations.put(kind, id)
  local refused = refuse_items(kind, 4, 0)
  if refused then return refused end
  add_items(kind, 4)
  return call('ZADD', key('list', kind), 0, id)
end

function operations.lend(ttl, id)
  local refused = refuse_items('asset', 4, 0)
  if refused then return refused end
  add_items('asset', 4)
  local expires, longest = tonumber(call('ZSCORE', key('asset-expiry'), id) or 0), ttl
  if expires > now() then longest = math.max(ttl, call('HGET', key('asset', id), 'ttl') or 0) end
  call('HSET', key('asset', id), 'ttl', longest)
  call('ZADD', key('asset-expiry'), math.max(expires, now() + ttl), id)
  return 1
end

function operations.use(id)
  local is_lent = check_expiry(id)
  if not exists('asset', id) then return refusal('missing', 'asset', id) end
  if is_lent then
    even_if_full()
    call('ZADD', key('asset-expiry'), now() + (call('HGET', key('asset', id), 'ttl') or 0), id)
  end
  return 1
end

function operations.get(kind, id, field)
  if kind == 'asset' then check_expiry(id) end
  return call('HGET', key(kind, id), field) or refusal('missing', kind, id)
end

function operations.delete(kind, id)
  if kind == 'asset' then check_expiry(id) end
  local users = call('HGET', key(kind, id), 'users')
  if users ~= '0' then return refusal(users and 'in-use' or 'missing', kind, id) end
  call('ZREM', key('list', kind), id)
  if kind == 'asset' then call('ZREM', key('asset-expiry'), id) end
  collect(kind, id, 0)
  return 1
end

function operations.list(kind, after, most)
  local page = {}
  repeat
    local ids = call('ZRANGEBYLEX', key('list', kind), '(' .. after, '+', 'LIMIT', 0, most - #page)
    for _, id in ipairs(ids) do
      if kind ~= 'session' or not is_gone(read_session(id)) then page[#page + 1] = id end
      after = id
    end
  until #ids == 0 or #page == tonumber(most)
  return page
end

function operations.lease(node, ms, is_new)
  if is_new == '0' and not exists('lease', node) then return refusal('fenced') end
  even_if_full()
  call('SET', key('lease', node), 1, 'PX', ms)
  return call('SADD', key('nodes'), node)
end

function operations.leave(node)
  return call('DEL', key('lease', node))
end

function operations.create(id, node, token, durable, realtime, tick, ttl, most, settings, snapshot,
                           document)
  if not exists('lease', node) then return refusal('fenced') end
  if find_session(id) then return refusal('taken', 'session', id) end
  local function crowded() return call('ZCARD', key('expiry')) >= tonumber(most) end
  if crowded() then reap() end
  if crowded() then return refusal('too-many') end
  local size = #settings + #snapshot
  local refused = refuse_items('document', 13, size)
  if refused then return refused end

  add_items('document', 13)
  call('HINCRBY', key('document', document), 'users', 1)
  call('HSET', key('session', id), 'document', document, 'settings', settings, 'durable', durable,
       'realtime', realtime, 'owner', node, 'token', token, 'seq', 0, 'tick', tick, 'size', size)
  call('SADD', key('owned', node), id)
  call('ZADD', key('expiry'), now() + ttl, id)
  call('ZADD', key('list', 'session'), 0, id)
  add_snapshot(id, 0, 0, 0, snapshot)
  charge(size)
  return 1
end

-- An earlier release went on appending to a log whose end Redis had lost, so `seq` may count records that
-- are not there. The session goes on from those that are. Nothing says where the gap is, so only a
-- snapshot from before all records, or from past the list's end, can still be placed in the log.
local function close_gap(id)
  local length = call('LLEN', key('log', id))
  local missing = call('HGET', key('session', id), 'seq') - length
  if missing <= 0 then return end
  call('HSET', key('session', id), 'seq', length)
  local index = call('HGETALL', key('index', id))
  for i = 1, #index, 2 do
    local seq, tick = string.match(index[i + 1], '(%d+) (%d+)')
    if tonumber(seq) > math.max(length, missing) then
      call('HSET', key('index', id), index[i], string.format('%d %s', seq - missing, tick))
    elseif seq ~= '0' then
      call('HDEL', key('index', id), index[i])
    end
  end
end

function operations.claim(id, node, token)
  if not exists('lease', node) then return refusal('fenced') end
  local session = find_session(id)
  if not session then return refusal('missing', 'session', id) end
  if session.owner == node or not exists('lease', session.owner) then
    even_if_full()
    set_owner(session, node)
    call('HSET', key('session', id), 'token', token)
    close_gap(id)
  end
  local row = call('HMGET', key('session', id), 'document', 'settings', 'durable', 'realtime', 'seq',
                   'tick', 'owner')
  row[8] = call('ZSCORE', key('expiry'), id) - now()
  return row
end

function operations.finish(id, node, token)
  local session = fence(id, node, token)
  if not session then return refusal('fenced') end
  delete_session(session)
  return 1
end

-- The records are the arguments from ARGV[15] on.
function operations.write(id, node, token, seq, tick, ttl, release, dropped, number, from_seq,
                          from_tick, snapshot)
  local session = fence(id, node, token)
  if not session then return refusal('fenced') end
  -- A write that its node has given up waiting for may still arrive, after later ones.
  local stored = call('HMGET', key('session', id), 'seq', 'tick')
  if seq - stored[1] < 0 or (seq == stored[1] and tick - stored[2] < 0) then return 1 end
  local first = #ARGV + 1 - (seq - call('LLEN', key('log', id)))
  if first < 15 then return refusal('gap', 'session', id) end
  local size = 0
  for i = first, #ARGV do size = size + #ARGV[i] end
  if snapshot ~= '' then size = size + #snapshot - call('HSTRLEN', key('snapshots', id), number) end
  if dropped ~= '0' then size = size - call('HSTRLEN', key('snapshots', id), dropped) end
  if not fits(size) then return refusal('full') end
  if size <= 0 then even_if_full() end

  call('HSET', key('session', id), 'seq', seq, 'tick', tick)
  call('HINCRBY', key('session', id), 'size', size)
  call('ZADD', key('expiry'), now() + ttl, id)
  for i = first, #ARGV do call('RPUSH', key('log', id), ARGV[i]) end
  if snapshot ~= '' then add_snapshot(id, number, from_seq, from_tick, snapshot) end
  if dropped ~= '0' then
    call('HDEL', key('snapshots', id), dropped)
    call('HDEL', key('index', id), dropped)
  end
  if release == '1' then set_owner(session, '0') end
  charge(size)
  return 1
end

local function is_namesake(id, settings)
  return call('HGET', key('session', id), 'settings') ~= settings
end

function operations.snapshot(id, settings, most_seq, most_tick)
  if is_namesake(id, settings) then return refusal('missing', 'session', id) end
  local index, best = call('HGETALL', key('index', id)), nil
  for i = 1, #index, 2 do
    local seq, tick = string.match(index[i + 1], '(%d+) (%d+)')
    if tonumber(seq) <= tonumber(most_seq) and tonumber(tick) <= tonumber(most_tick) and
       (not best or tonumber(index[i]) > tonumber(best[1])) then
      best = {index[i], seq, tick}
    end
  end
  if not best then return refusal('missing', 'session', id) end
  best[4] = call('HGET', key('snapshots', id), best[1])
  return best
end

function operations.log(id, settings, after, most)
  if is_namesake(id, settings) then return refusal('missing', 'session', id) end
  local page, size = {}, 0
  for _, record in ipairs(call('LRANGE', key('log', id), after, after + most - 1)) do
    if size >= LOG_PAGE_BYTES then break end
    page[#page + 1], size = record, size + #record
  end
  return page
end

function operations.orphans(most)
  even_if_full()
  reap()
  return call('SRANDMEMBER', key('free'), most)
end

-- Lua's stack is too small for all the arguments of a long write or a document with many files.
return operations[ARGV[1]](unpack(ARGV, 3, math.min(#ARGV, 14)))
