#include "copy/lines/namespace_export.h"
#include "copy/lines/words.h"
#include "copy/settings.h"
#include "layout/names.h"

#include <tenure/json_lines.h>

#include <deque>

namespace tenure {
namespace engine::lines {
namespace {

class DomainExport {
 public:
  DomainExport(const std::shared_ptr<Store>& store, std::string_view domain, std::ostream& out,
               const ExportOptions& options)
      : store_(store),
        domain_(domain),
        options_(options),
        settings_(DomainSettings::read(store, domain)),
        comparison_(now()),
        out_(out) {}

  ExportResult run() {
    ExportResult result{.namespaces = settings_.namespaces.size()};
    out_.start(kind::start);
    out_.add(key::version, current_version);
    out_.add(key::domain, domain_);
    finish_with(settings_.own);
    for (const auto& [name, settings] : settings_.namespaces) {
      out_.start(kind::space);
      out_.add(key::space, name);
      finish_with(settings);
      const Space& space = *spaces_.emplace_back(std::make_shared<Space>(store_, domain_, name));
      exports_.emplace_back(space, comparison_, [this](size_t objects) { report(objects); });
    }
    result.names = read(&out_);
    progress_ = {ExportProgress::Stage::verifying, 0};
    read(nullptr);
    write_end();
    return result;
  }

 private:
  int64_t now() const { return store_->now().time_since_epoch().count(); }

  void finish_with(const Settings& settings) {
    out_.add(key::default_policy, encode_policy(settings.default_policy));
    out_.add(key::fence, settings.fence);
    out_.finish();
  }

  uint64_t read(LineWriter* out) {
    uint64_t names = 0;
    DomainScan scan(spaces_, DomainScan::Of::records);
    for (DomainScan::Page page; scan.next(page);) {
      names += exports_[page.space].read(page.keys, out);
    }
    return names;
  }

  void report(size_t objects) {
    progress_.objects += objects;
    if (options_.on_progress) options_.on_progress(progress_);
  }

  // No import succeeds without this line.
  void write_end() {
    settings_.require_unchanged(store_, domain_, "export");
    const std::optional<int64_t> time = comparison_.agreed_after(now());
    if (!time) throw_source_changed("export", "an object");
    out_.start(kind::end);
    out_.add(key::time, *time);
    out_.add(key::lines, out_.count());
    out_.finish();
    out_.flush();
  }

  std::shared_ptr<Store> store_;
  std::string_view domain_;
  const ExportOptions& options_;
  DomainSettings settings_;
  Comparison comparison_;
  LineWriter out_;
  Spaces spaces_;
  std::deque<NamespaceExport> exports_;  // One for each of those.
  ExportProgress progress_{ExportProgress::Stage::writing, 0};
};

}  // namespace
}  // namespace engine::lines

ExportResult export_domain(const std::shared_ptr<Store>& store, std::string_view domain,
                           std::ostream& out, const ExportOptions& options) {
  if (store == nullptr) throw InvalidArgument("an export needs a store");
  engine::check_scope_name("domain", domain);
  return engine::lines::DomainExport(store, domain, out, options).run();
}

}  // namespace tenure
