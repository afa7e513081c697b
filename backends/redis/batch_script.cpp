#include "redis/batch_script.h"

#include "redis/batch_plan.h"
#include "redis/server_error.h"

namespace tenure::redis {
namespace {

constexpr std::array headers{"#!lua flags=no-writes", "#!lua flags=allow-oom", "#!lua"};

// The numbers are those of Step. It defines no function and no table but the result, since Redis
// would make them anew for every batch.
constexpr std::string_view body = R"lua(
local call, byte, unpack, type, words = redis.pcall, string.byte, unpack, type, ARGV
local plan, at, out, replies, guards, piece, now = words[1], 2, {0, nil, nil, nil, nil, nil}, 1, 0
local merged, rejected
for p = 1, #plan, 3 do
  local step, high, low = byte(plan, p, p + 2)
  local size = high * 256 + low
  if step == 10 then -- add_now
    if not now then
      local time = call('TIME')
      if time.err then return time end
      now = time[1] * 1000 + math.floor(time[2] / 1000)
    end
    words[at + size] = string.format('%d', now + words[at + size])
  elseif step == 11 then -- reject
    rejected = true
  else
    local answer
    if rejected then answer = {err = words[at]} else answer = call(unpack(words, at, at + size - 1)) end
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
    at = at + size

    if piece and not (kind == 'table' and answer.err) then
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
      if kind == 'table' and answer.err then break end
    elseif step < 6 then -- a guard
      local operand = words[at]
      at, guards = at + 1, guards + 1
      if step > 1 or answer ~= operand then
        local text, met = answer
        if kind == 'number' then text = string.format('%d', answer)
        elseif kind == 'table' then text = answer.ok end
        if text == nil then met = false
        elseif not text then met = step == 1 or step == 2 or step == 4
        elseif step <= 1 then met = text == operand
        elseif step == 3 then met = true
        elseif step == 4 then met = text:sub(1, #operand) ~= operand
        elseif step == 5 then met = kind == 'number' and answer <= operand + 0 end
        if not met then return {guards, answer} end
      end
    elseif kind == 'table' and answer.err then
      out[replies + 1] = answer
      break
    else
      piece, merged = step, answer
    end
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
    return client_.exchange(
        {plan.words(), effect_of(access), &opening, most_replies, routing.preface}, replies);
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
