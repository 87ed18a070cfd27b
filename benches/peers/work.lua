-- The workloads as one would write them by hand in Lua. The argument names one.
local random, format = math.random, string.format

local function patrol(kind, size, bonus)
  local roll = random(4)
  if roll <= 2 then return format("%d %s on foot", size + bonus, kind) end
  if roll == 3 then return format("%d mounted %s, morale %d", size, kind, 7 + bonus) end
  return format("%d %s in camp, with %d on watch", size * 2, kind, size + bonus)
end

local function encounter(danger)
  local roll = random(8 + 2 * danger)
  if roll <= 4 then return patrol("militia", 6, danger) end
  if roll <= 7 then return patrol("bandits", 8, danger) end
  if roll <= 8 + danger then return patrol("orcs", 10, danger) end
  return patrol("ogres", 2, danger)
end

local function abilities(count)
  local total = 0
  for _ = 1, count do
    local sum, lowest = 0, 6
    for _ = 1, 4 do
      local face = random(6)
      sum = sum + face
      if face < lowest then lowest = face end
    end
    total = total + sum - lowest
  end
  return total
end

local function fib(n)
  if n < 2 then return n end
  return fib(n - 1) + fib(n - 2)
end

local function count_down(n, total)
  if n == 0 then return total end
  return count_down(n - 1, total + n)
end

local workloads = {
  start = function() print(random(6) + random(6) + random(6)) end,
  tables = function() for _ = 1, 1000000 do io.write(encounter(2), "\n") end end,
  dice = function() print(abilities(3000000)) end,
  fib = function() print(fib(32)) end,
  loop = function() print(count_down(10000000, 0)) end,
}
workloads[arg[1]]()
