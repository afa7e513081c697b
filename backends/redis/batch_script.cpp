#include "redis/batch_script.h"

#include "redis/batch_plan.h"
#include "redis/server_error.h"

namespace tenure::redis {
namespace {

// Indexed by BatchScript::Access.
constexpr std::array headers{"#!lua flags=no-writes", "#!lua flags=allow-oom", "#!lua"};

// The numbers are those of Step. It defines no function and no table but the result, since Redis
// would make them anew for every batch.
constexpr std::string_view body = R"lua(
local call, byte, unpack, type, words = redis.pcall, string.byte, unpack, type, ARGV
local plan, at, out, replies, guards = words[1], 2, {0, nil, nil, nil, nil, nil}, 1, 0
local now, offset, time, fields, field, piece, merged, rejected
for p = 1, #plan, 3 do
  local step, high, low = byte(plan, p, p + 2)
  local after = at + high * 256 + low
  if step < 10 then
    local answer
    if after == at then
      field = field + 1
      answer = fields[field]
      if answer == nil then answer = fields end -- an error
    elseif rejected then answer = {err = words[at]}
    else answer = call(unpack(words, at, after - 1)) end

    -- Most guards pass one of the first two tests.
    if step < 2 and answer == words[after] then
      at, guards = after + 1, guards + 1
    elseif answer == false and (step == 2 or step == 1 or step == 4) then
      at, guards = step == 2 and after or after + 1, guards + 1
    else
      local kind = type(answer)
      if kind == 'number' and (answer >= 2^53 or answer <= -2^53) then
        local name = words[at]
        if name == 'HINCRBY' then
          answer = {ok = ':' .. call('HGET', words[at + 1], words[at + 2])}
        elseif name:find('^..CR') then
          answer = {ok = ':' .. call('GET', words[at + 1])}
        else
          answer = {err = 'ERR a deadline past 2^53 ms cannot be read exactly in a batch on Redis'}
        end
        kind = 'table'
      end
      at = after

      if step < 6 then -- a guard
        local text, operand, met = answer, words[at]
        if kind == 'number' then text = string.format('%d', answer)
        elseif kind == 'table' then text = answer.ok end
        if not text then met = false
        elseif step <= 1 then met = text == operand
        elseif step == 3 then met = true
        elseif step == 4 then met = text:sub(1, #operand) ~= operand
        elseif step == 5 then met = kind == 'number' and answer <= operand + 0 end
        guards = guards + 1
        if not met then return {guards, answer} end
        if step ~= 3 then at = at + 1 end
      elseif kind == 'table' and answer.err then
        out[replies + 1] = answer
        break
      else
        if piece then
          if piece == 7 then -- piece_to_sum
            answer = merged + answer
          elseif piece == 8 then -- piece_to_join
            local length = #merged
            for i = 1, #answer do merged[length + i] = answer[i] end
            answer = merged
          end
          piece = nil
        end
        if step == 6 then -- command
          replies = replies + 1
          out[replies] = answer
        else
          piece, merged = step, answer
        end
      end
    end
  elseif step == 10 then -- add_now
    if words[after] ~= offset then
      if not now then
        local clock = call('TIME')
        if clock.err then return clock end
        local micros = clock[2] + 0
        now = clock[1] * 1000 + (micros - micros % 1000) / 1000
      end
      offset = words[after]
      time = string.format('%d', now + offset)
    end
    words[after] = time
  elseif step == 12 then -- read_fields
    fields, field, at = call(unpack(words, at, after - 1)), 0, after
  else -- reject
    rejected = true
  end
end
return out
)lua";

}  // namespace

BatchScript::BatchScript(Client& client) : client_(client) {
  for (size_t i = 0; i < variants_.size(); ++i) {
    Variant& variant = variants_.at(i);
    variant.source = std::string(headers.at(i)).append(body);
    Replies replies;
    variant.digest = client_.ask({"SCRIPT", "LOAD", variant.source}, replies).text();
  }
}

void BatchScript::run(const BatchView& batch, Access access, const Routing& routing,
                      Replies& replies) const {
  const BatchPlan plan(batch);
  const auto call = [&](std::string_view command, std::string_view script) {
    Words opening{command, script, std::to_string(routing.keys.size())};
    for (const std::string_view key : routing.keys) opening.add(key);
    opening.add(plan.steps());
    const size_t most_replies = std::max<size_t>(batch.commands.size(), 1);
    return client_.exchange({.words = plan.words(),
                             .effect = effect_of(access),
                             .script_call = &opening,
                             .most_replies = most_replies,
                             .preface = routing.preface},
                            replies);
  };
  const Variant& variant = variants_.at(static_cast<size_t>(access));
  std::string_view error = call("EVALSHA", variant.digest);
  // EVAL also puts the script back into the server's cache.
  if (error.starts_with("NOSCRIPT")) error = call("EVAL", variant.source);
  if (error.empty()) return;
  // The script returns its commands' errors as replies, so it was itself cut short.
  const std::string message = describe_error(client_.address(), error);
  if (access == Access::reads) throw Unavailable(message);
  throw OutcomeUnknown(message);
}

}  // namespace tenure::redis
