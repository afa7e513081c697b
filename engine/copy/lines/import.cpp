#include "copy/lines/comparison.h"
#include "copy/lines/linker.h"
#include "copy/lines/object_writer.h"
#include "copy/lines/words.h"
#include "copy/live_keys.h"
#include "copy/target.h"
#include "layout/names.h"
#include "upkeep/gc.h"
#include "values/quote.h"

#include <tenure/json_lines.h>

#include <map>

namespace tenure {
namespace engine::lines {
namespace {

Settings take_settings(Fields& fields) {
  const Settings settings{take_policy(fields, key::default_policy),
                          fields.take_integer(key::fence)};
  check_default_policy(settings.default_policy);
  if (settings.fence < 0) throw InvalidArgument("a fencing counter cannot be negative");
  fields.require_all_taken();
  return settings;
}

struct Start {
  std::string domain;
  Settings settings;
};

Start read_start(LineReader& input) {
  const std::optional<Value> json = input.next();
  if (!json) throw InvalidArgument("it is empty");
  if (json->type() != Type::dict || !json->as<Map>().contains(key::kind) ||
      json->as<Map>().at(key::kind) != kind::start) {
    throw InvalidArgument("this is not the first line of an export from Tenure");
  }
  Fields fields(*json);
  fields.take(key::kind);
  if (const int64_t version = fields.take_integer(key::version); version != current_version) {
    throw InvalidArgument(cat("the export has version ", version,
                              ", and this version of Tenure reads up to ", current_version));
  }
  const std::string& domain = fields.take_text(key::domain);
  check_scope_name("domain", domain);
  return {domain, take_settings(fields)};
}

using OpenStore = std::function<std::shared_ptr<Store>()>;

std::shared_ptr<Store> opened(const OpenStore& open_store) {
  std::shared_ptr<Store> store = open_store ? open_store() : nullptr;
  if (store == nullptr) throw InvalidArgument("an import needs a store");
  return store;
}

class DomainImport {
 public:
  DomainImport(const OpenStore& open_store, std::istream& in, const ImportOptions& options)
      : options_(options),
        input_(in, options.input_name),
        start_(input_.placing([&] { return read_start(input_); })),
        result_{options.domain.value_or(start_.domain)},
        store_(opened(open_store)),
        started_at_(store_->now().time_since_epoch().count()),
        target_(store_, result_.domain) {}

  ImportResult run() {
    try {
      target_.clear([&](std::string_view /*name*/, size_t keys) { report(keys); });
      link(read_lines());
    } catch (...) {
      remove_all();
      throw;
    }
    target_.publish(start_.settings);
    result_.namespaces = spaces_.size();
    return result_;
  }

 private:
  // Returns the time on the last line.
  int64_t read_lines() {
    progress_ = {ImportProgress::Stage::reading, 0};
    for (;; report(1)) {
      const Value json = input_.placing([&] { return next_line(); });
      Fields fields = input_.placing([&] { return Fields(json); });
      const std::string line_kind = input_.placing([&] { return fields.take_text(key::kind); });
      if (line_kind == kind::end) {
        if (writer_) writer_->flush();
        return input_.placing([&] { return take_end(fields); });
      }
      const std::string name = input_.placing([&] { return fields.take_text(key::space); });
      if (line_kind == kind::space) {
        add_namespace(name, fields);
      } else {
        add_object(name, input_.placing([&] { return take_object(line_kind, fields); }));
      }
    }
  }

  Value next_line() {
    std::optional<Value> json = input_.next();
    if (json) return std::move(*json);
    throw InvalidArgument(
        cat("the export is cut short: its last line is not of the kind \"", kind::end, "\""));
  }

  static ObjectLine take_object(std::string_view line_kind, Fields& fields) {
    ObjectLine line = ObjectLine::parse(line_kind, fields);
    fields.require_all_taken();
    return line;
  }

  int64_t take_end(Fields& fields) {
    const int64_t time = fields.take_integer(key::time);
    const int64_t count = fields.has(key::lines) ? fields.take_integer(key::lines) : input_.count();
    fields.require_all_taken();
    if (count != input_.count()) {
      throw InvalidArgument(cat("the export had ", count, " lines, and this has ", input_.count(),
                                "; if that is meant, remove the field \"", key::lines, "\""));
    }
    if (input_.next()) throw InvalidArgument("the export has ended, so no line may follow");
    return time;
  }

  void add_namespace(const std::string& name, Fields& fields) {
    const Settings settings = input_.placing([&] {
      check_scope_name("namespace", name);
      if (spaces_.contains(name)) throw InvalidArgument("an earlier line has the same namespace");
      return take_settings(fields);
    });
    spaces_[name].space = target_.create(name, settings);
  }

  void add_object(const std::string& space_name, const ObjectLine& line) {
    const auto found = spaces_.find(space_name);
    if (found == spaces_.end()) {
      input_.fail(input_.number(),
                  cat("no earlier line has the namespace ", quote_start(space_name)));
    }
    Imported& imported = found->second;
    if (!writer_ || &writer_->space() != imported.space.get()) {
      if (writer_) writer_->flush();
      writer_.emplace(*imported.space, input_);
    }
    writer_->add(line);
    imported.first_deadline = earlier(imported.first_deadline, line.deadline);
    if (line.head.empty() || is_anonymous(line.name)) return;
    ++(line.deadline >= 0 && line.deadline <= started_at_ ? result_.expired : result_.names);
  }

  void link(int64_t exported_at) {
    progress_ = {ImportProgress::Stage::linking, 0};
    Spaces with_expired;
    for (const auto& [name, imported] : spaces_) {
      if (imported.has_expired_by(exported_at)) with_expired.push_back(imported.space);
    }
    remove_expired(with_expired, exported_at);
    Spaces with_garbage;
    for (const auto& [name, imported] : spaces_) {
      Linker linker(*imported.space, input_, exported_at,
                    [&](size_t references) { report(references); });
      if (linker.run() || imported.has_expired_by(exported_at)) {
        with_garbage.push_back(imported.space);
      }
    }
    collect_garbage(with_garbage);
    for (const auto& [name, imported] : spaces_) CopyTarget::release(*imported.space);
  }

  // Trees that expired before the export ended may be incomplete, and must not live on by a slower
  // clock.
  void remove_expired(const Spaces& spaces, int64_t exported_at) {
    for_each_live_page(spaces, [&](size_t space, std::span<const LiveKey> page) {
      Batch batch;
      for (const LiveKey& key : page) {
        if (key.deadline >= 0 && key.deadline <= exported_at) batch.add(Op::unlink, key.key);
      }
      if (!batch.empty()) spaces[space]->store().run(batch);
      report(0);
    });
  }

  void remove_all() const {
    try {
      target_.remove();
    } catch (const Error&) {
      return;  // The first failure is the one to report, and the next import clears the rest.
    }
  }

  void report(size_t count) {
    progress_.count += count;
    if (options_.on_progress) options_.on_progress(progress_);
  }

  struct Imported {
    std::shared_ptr<const Space> space;
    int64_t first_deadline = -1;

    bool has_expired_by(int64_t time) const {
      return first_deadline >= 0 && first_deadline <= time;
    }
  };

  const ImportOptions& options_;
  LineReader input_;
  Start start_;
  ImportResult result_;
  std::shared_ptr<Store> store_;
  int64_t started_at_;
  CopyTarget target_;
  std::map<std::string, Imported> spaces_;
  std::optional<ObjectWriter> writer_;  // For the namespace of the latest object.
  ImportProgress progress_{ImportProgress::Stage::clearing, 0};
};

}  // namespace
}  // namespace engine::lines

ImportResult import_domain(const std::shared_ptr<Store>& store, std::istream& in,
                           const ImportOptions& options) {
  return import_domain([&] { return store; }, in, options);
}

ImportResult import_domain(const engine::lines::OpenStore& open_store, std::istream& in,
                           const ImportOptions& options) {
  if (options.domain) engine::check_scope_name("domain", *options.domain);
  return engine::lines::DomainImport(open_store, in, options).run();
}

}  // namespace tenure
