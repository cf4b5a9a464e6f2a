-- Builds the only world that a site's script sees, and returns the functions that Sandbox calls.
-- The script gets the table `env` as its globals. Whatever is not put there, it cannot reach.
local java_host = ...
local MOST_INSTRUCTIONS = 20000000
local MOST_BYTES = 32 * 1024 * 1024
local STEP = 1000

local sethook, getinfo, traceback = debug.sethook, debug.getinfo, debug.traceback
local find, format, gsub, gmatch, match, rep, sub =
    string.find, string.format, string.gsub, string.gmatch, string.match, string.rep, string.sub
local concat, move, pack, unpack = table.concat, table.move, table.pack, table.unpack

-- The innermost line of the script's own.
local function place()
    for level = 2, 50 do
        local frame = getinfo(level, "Sl")
        if not frame then break end
        if sub(frame.source, 1, 1) == "@" then return sub(frame.source, 2) .. ":" .. frame.currentline end
    end
    return ""
end

local function host(...)
    local ok, answer = java_host(...)
    if not ok then error(place() .. ": " .. answer, 0) end
    return answer
end

local function copy(library, names)
    local part = {}
    for name in gmatch(names, "%S+") do part[name] = library[name] end
    return part
end

-- Bounds. Once one is passed, every instruction of the script fails, so that pcall is no way out.

local running, spent, overrun = false, 0, nil
local watch

local function stop(what)
    overrun = overrun or { place(), "the script takes over " .. what }
    sethook(watch, "", 1)
    error(overrun[2], 0)
end

local function need(bytes)
    if bytes > MOST_BYTES then stop(MOST_BYTES // 1024 // 1024 .. " MB") end
end

function watch()
    if overrun then
        if getinfo(2, "S").source ~= "=[sandbox]" then error(overrun[2], 0) end
        return
    end
    spent = spent + STEP
    sethook(watch, "", STEP)
    if spent > MOST_INSTRUCTIONS then stop(MOST_INSTRUCTIONS // 1000000 .. " million instructions in one call") end
    if collectgarbage("count") * 1024 > MOST_BYTES then
        collectgarbage()
        need(collectgarbage("count") * 1024)
    end
end

-- A string can double many times between two steps, so the end of each collection also brings a check.
local function await_collection()
    setmetatable({}, { __gc = function()
        if running then sethook(watch, "", 1) end
        await_collection()
    end })
end
await_collection()

-- These could make something huge in one instruction. Strings share the library, so it is changed in place.

local function length(value)
    return type(value) == "string" and #value or 32
end

local whole = not host("floats")

function string.rep(text, count, separator)
    need((length(text) + (separator and length(separator) or 0) + 0.0) * (tonumber(count) or 0))
    return length(text) == 0 and not separator and "" or rep(text, count, separator)
end

function string.format(pattern, ...)
    local values, bytes, index = pack(...), 0, 0
    for letter in gmatch(pattern, "%%[^%a%%]*([%a%%])") do
        index = index + (letter == "%" and 0 or 1)
        if letter == "s" and index <= values.n then values[index] = tostring(values[index]) end
        -- Lua 5.1 cuts a fraction off.
        if whole and letter == "d" and math.type(values[index]) == "float" then values[index] = math.modf(values[index]) end
        bytes = bytes + length(values[index])
    end
    need(bytes)
    return format(pattern, unpack(values, 1, values.n))
end

function string.gsub(text, pattern, replacement, most)
    local kind, bytes = type(replacement), 0
    if kind ~= "function" and kind ~= "table" then
        local _, matches = gsub(text, pattern, "", most)
        local _, captures = gsub(replacement, "%%%d", "")
        need(matches * length(replacement) + captures * length(text))
        return gsub(text, pattern, replacement, most)
    end
    return gsub(text, pattern, function(key, ...)
        local value
        if kind == "table" then value = replacement[key] else value = replacement(key, ...) end
        bytes = bytes + length(value)
        need(bytes)
        return value
    end, most)
end

string.dump, string.pack, string.unpack, string.packsize = nil, nil, nil, nil

local env = copy(_G, [[assert error getmetatable ipairs next pairs pcall rawequal rawget rawlen rawset select string tonumber
    tostring type utf8 xpcall _VERSION]])
env._G = env
env.math = copy(math, [[abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf pi rad
    random sin sqrt tan tointeger type ult]])
env.table = copy(table, "insert pack remove sort unpack")

function env.table.concat(list, separator, first, last)
    local items, bytes = {}, 0
    for index = first or 1, last or #list do
        items[#items + 1] = list[index] or false
        bytes = bytes + length(items[#items]) + length(separator or "")
        need(bytes)
    end
    return concat(items, separator)
end

function env.table.move(list, first, last, ...)
    need(16.0 * last - 16.0 * first)
    return move(list, first, last, ...)
end

-- A finaliser would run with no bound, so none is ever registered.
function env.setmetatable(object, meta)
    local finaliser = type(meta) == "table" and rawget(meta, "__gc") or nil
    if finaliser then rawset(meta, "__gc", nil) end
    return setmetatable(object, meta)
end

function env.collectgarbage() return 0 end

-- The same run must give the same schedule.
math.randomseed(1)
function env.math.randomseed(seed) math.randomseed(math.floor(seed or 1)) end

-- What scripts for Lua 5.1 use.
env.unpack, env.string.gfind = unpack, gmatch
function env.table.getn(list) return #list end
function env.math.pow(base, exponent) return base ^ exponent end

env.debug = {
    traceback = function(message, level) return traceback(message, (tonumber(level) or 1) + 1) end,
    getinfo = function(level)
        local frame = getinfo(type(level) == "number" and level + 1 or level, "Sln")
        return frame and copy(frame, "source short_src currentline linedefined name what")
    end,
}

-- Files: those that came with the script, to be read.

local function withheld(call, question)
    return host("withheld", call, tostring(question), place())
end

local function contents(call, path)
    local name = host("file", tostring(path))
    if name then return host("text", name), name end
    return withheld(call, path), tostring(path)
end

local function reader(text)
    local at, file = 1, {}
    local function read(how)
        local kind = type(how) == "number" and "bytes" or match(how or "l", "%a")
        local first, last, value
        if kind == "a" then
            value, at = sub(text, at), #text + 1
            return value
        elseif at > #text then
            return nil
        elseif kind == "bytes" then
            value, last = sub(text, at, at + how - 1), at + how - 1
        elseif kind == "n" then
            first, last, value = find(text, "^%s*([-+.%x]+)", at)
            value = first and tonumber(value)
        else
            first, last, value = find(text, kind == "L" and "([^\n]*\n?)" or "([^\n]*)\n?", at)
        end
        at = (last or at - 1) + 1
        return value
    end
    function file.read(_, how, ...)
        if ... then return read(how), file:read(...) end
        return read(how)
    end
    function file.lines(_, how) return function() return read(how) end end
    function file.seek(_, from, offset)
        at = math.max(0, (from == "set" and 0 or from == "end" and #text or at - 1) + (offset or 0)) + 1
        return at - 1
    end
    function file.close() return true, "exit", 0 end
    function file.write(self) return self end
    file.flush, file.setvbuf = file.write, file.write
    return file
end

local function refuser(call)
    return function(path)
        withheld(call, path or "")
        return nil, tostring(path) .. ": Permission denied", 13
    end
end

local sink = reader("")
env.io = { stdout = sink, stderr = sink, write = function() return sink end, flush = function() return sink end }
function env.print() end
function env.io.close() return true end
function env.io.type(file) return type(file) == "table" and file.read and "file" or nil end

function env.io.open(path, mode)
    if find(mode or "r", "[wa+]") then return refuser("writing to io.open")(path) end
    local text = contents("io.open", path)
    if text then return reader(text) end
    return nil, tostring(path) .. ": No such file or directory", 2
end

function env.io.lines(path, how)
    return reader(contents("io.lines", path) or error(tostring(path) .. ": No such file or directory", 2)):lines(how)
end

-- A program that prints nothing is what scripts are readiest for.
function env.io.popen(command) return reader(withheld("io.popen", command) or "") end

-- Modules: text only, and in the script's own globals.

function env.load(chunk, name, _, own)
    return load(chunk, name and "=" .. gsub(name, "^[=@%[]+", "") or "=(load)", "t", own or env)
end
env.loadstring = env.load

local function load_file(call, path, own)
    local text, name = contents(call, path)
    if not text then return nil, "cannot open " .. name end
    return load(gsub(text, "^#[^\n]*", "", 1), "@" .. name, "t", own or env)
end

function env.loadfile(path, _, own) return load_file("loadfile", path, own) end

function env.dofile(path)
    local chunk, message = load_file("dofile", path)
    return (chunk or error(message, 0))()
end

local loaded = copy(env, "_G debug io math string table utf8")
env.package = { path = "./?.lua", cpath = "", config = "/\n;\n?\n!\n-\n", loaded = loaded, preload = {} }
env.package.loadlib = refuser("package.loadlib")

local function find_module(name)
    local path = gsub(name, "%.", "/")
    for template in gmatch(tostring(env.package.path) .. ";?.lua;?/init.lua", "[^;]+") do
        local file = host("file", (gsub(template, "%?", function() return path end)))
        if file then
            local chunk, message = load_file("require", file)
            return chunk or error(message, 0)
        end
    end
    withheld("require", name)
    error(place() .. ": module '" .. name .. "' not found", 0)
end

function env.require(name)
    if loaded[name] == nil then
        local value = (env.package.preload[name] or find_module(name))(name)
        if value ~= nil then loaded[name] = value elseif loaded[name] == nil then loaded[name] = true end
    end
    return loaded[name]
end

-- The clock is the simulation's, in the site's zone.

env.os = { difftime = os.difftime, clock = function() return 0.0 end }
loaded.os, loaded.package = env.os, env.package
for name in gmatch("exit remove rename setlocale tmpname", "%S+") do env.os[name] = refuser("os." .. name) end
function env.os.getenv(name) return withheld("os.getenv", name) end

function env.os.execute(command)
    local status = math.tointeger(tonumber(withheld("os.execute", command or "") or "127")) or 0
    if whole then return status end
    return status == 0 or nil, "exit", status
end

function env.os.date(pattern, time)
    pattern, time = pattern or "%c", math.floor(time or host("now"))
    need(30 * #pattern)
    if sub(pattern, 1, 1) == "!" then return os.date(pattern, time) end
    return os.date("!" .. pattern, time + host("offset", time, false))
end

function env.os.time(date)
    if not date then return host("now") end
    -- Days since 1970, with years that begin in March.
    local months = date.year * 12 + date.month - 3
    local year, month = months // 12, months % 12
    local days = 365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + date.day - 719469
    local time = math.floor(days * 86400 + (date.hour or 12) * 3600 + (date.min or 0) * 60 + (date.sec or 0))
    return time - host("offset", time, true)
end

-- Slurm's own tables.

local function record(kind, key)
    return setmetatable({}, { __index = function(_, field) return host("get", kind, key, field) end })
end

-- A list whose records are made only when they are asked for.
local function list(kind, name_field)
    return setmetatable({}, {
        __index = function(_, key) return host("get", kind, key, name_field) and record(kind, key) or nil end,
        __pairs = function()
            local keys, index = host("keys", kind), 0
            return function()
                index = index + 1
                return keys[index], keys[index] and record(kind, keys[index])
            end
        end,
    })
end

local function log(level, text)
    if level == "user" or host("wants", level) then host("log", level, tostring(text), place()) end
end

local slurm = {
    jobs = list("job", "job_id"),
    reservations = list("reservation", "name"),
    error = function(text) log("error", text) end,
    user_msg = function(text) log("user", text) end,
    log = function(level, text) log(level == 0 and "info" or "debug", text) end,
    time_str2mins = function(text) return host("minutes", tostring(text)) end,
    get_qos_priority = function(name) return host("qos", name) end,
}
for name, level in pairs({ error = "error", user = "user", info = "info", verbose = "debug", debug = "debug",
    debug2 = "debug", debug3 = "debug", debug4 = "debug" }) do
    slurm["log_" .. name] = function(...) log(level, string.format(...)) end
end
env.slurm = setmetatable(slurm, { __index = function(_, name)
    local value = host("constant", name)
    if value ~= nil then slurm[name] = value end
    return value
end })

-- No workload has these, so reading one is worth a warning.
local guessed = { alloc_node = true, argv = true, environment = true, work_dir = true }

local function job_desc()
    return setmetatable({}, {
        __index = function(_, field)
            if guessed[field] then host("unknown", field, place()) end
            return host("get", "desc", "", field)
        end,
        __newindex = function(_, field, value) host("set", field, value, place()) end,
    })
end

local function part_list()
    local partitions = {}
    for _, name in ipairs(host("keys", "partition")) do partitions[name] = record("partition", name) end
    return partitions
end

-- Returns "returned" and a value; or "failed" or "overran", a place and a message.
local function confined(work)
    local where = ""
    running, spent, overrun = true, 0, nil
    sethook(watch, "", STEP)
    local ok, value = xpcall(work, function(message)
        where = place()
        return type(message) == "string" and message or "the script raised a " .. type(message)
    end)
    running = false
    sethook()
    if overrun then return "overran", overrun[1], overrun[2] end
    if not ok then return "failed", where, value end
    return "returned", type(value) == "string" and tonumber(value) or value
end

return {
    -- Returns nothing, or a place and a message.
    start = function()
        local outcome, first, second = confined(function() return env.dofile("job_submit.lua") end)
        if outcome ~= "returned" then return first, second end
        if type(first) == "number" and first ~= 0 then return "", "its top level returns " .. first end
        for _, name in ipairs({ "slurm_job_submit", "slurm_job_modify" }) do
            if type(rawget(env, name)) ~= "function" then return "", "it defines no function " .. name end
        end
    end,
    submit = function(uid)
        return confined(function() return env.slurm_job_submit(job_desc(), part_list(), uid) end)
    end,
    modify = function(uid, id)
        return confined(function() return env.slurm_job_modify(job_desc(), record("job", id), part_list(), uid) end)
    end,
}
