-- Workload W as a game would script it in Lua: events are tables, and a rule is a pair of closures.
-- It has no undo log and checks no move. Prints its CPU seconds.
-- usage: lua w.lua CYCLES scan|indexed EXTRA_RULES

local cycles = tonumber(arg[1])
local is_indexed = arg[2] == "indexed"
local extra_rules = tonumber(arg[3])

local counts = { events = 0, injections = 0, cancellations = 0, exhaustions = 0 }

-- The bus. A rule is filed under an event's type or, when indexed, under the condition that it waits for.

local rules_by_topic = {}
local queue = {}
local queue_length = 0

local function listen(topic, applies, run)
  rules_by_topic[topic] = rules_by_topic[topic] or {}
  table.insert(rules_by_topic[topic], { applies = applies, run = run })
end

local function emit(event)
  queue_length = queue_length + 1
  queue[queue_length] = event
end

local function finish_attempt(attempt)
  if attempt.is_vetoed then
    counts.cancellations = counts.cancellations + 1
    emit({ type = "play_cancelled", card = attempt.card })
  else
    emit({ type = "play", card = attempt.card })
  end
end

local function run_command(first_event)
  emit(first_event)
  local dispatched = 0
  while dispatched < queue_length do
    dispatched = dispatched + 1
    local event = queue[dispatched]
    local rules = rules_by_topic[is_indexed and event.condition or event.type]
    if rules then
      for index = 1, #rules do
        local rule = rules[index]
        if rule.applies(event) then
          rule.run(event)
        end
      end
    end
    if event.type == "play_attempt" then
      finish_attempt(event)
    end
  end
  counts.events = counts.events + dispatched
  queue_length = 0
end

-- The rules.

local function move(card, zone)
  card.zone = zone
  emit({ type = "moved", card = card, to = zone })
end

local function injected_by(card, condition)
  listen(is_indexed and condition or "condition_gained", function(event)
    return event.condition == condition and card.zone == "limbo"
  end, function()
    move(card, "hand")
    counts.injections = counts.injections + 1
  end)
end

local function exhausts(card)
  listen("play", function(event)
    return event.card == card
  end, function()
    move(card, "exhausted")
    counts.exhaustions = counts.exhaustions + 1
  end)
end

local function blocks_precision(card)
  listen("play_attempt", function(event)
    return card.zone == "hand" and event.card.needs_precision
  end, function(event)
    event.is_vetoed = true
  end)
end

local fighter = {}
local strike = { zone = "hand", needs_precision = true }
local duds = {}
for index, condition in ipairs({ "distracted", "suffering", "unsteady", "trembling", "reeling" }) do
  local dud = { zone = "limbo", condition = condition }
  duds[index] = dud
  injected_by(dud, condition)
  exhausts(dud)
  if condition == "trembling" then
    blocks_precision(dud)
  end
end
for index = 1, extra_rules do
  injected_by(duds[1], "absent_" .. index)
end

-- The measurement.

local start = os.clock()
for cycle = 0, cycles - 1 do
  local dud = duds[cycle % 5 + 1]
  run_command({ type = "condition_gained", agent = fighter, condition = dud.condition })
  run_command({ type = "play_attempt", card = strike })
  run_command({ type = "play_attempt", card = dud })
  dud.zone = "limbo"
end
local seconds = os.clock() - start

assert(counts.injections == cycles, "wrong number of injections")
assert(counts.cancellations == cycles / 5, "wrong number of cancellations")
assert(counts.exhaustions == cycles, "wrong number of exhaustions")
assert(counts.events == cycles * 7, "wrong number of events")
print(seconds)
