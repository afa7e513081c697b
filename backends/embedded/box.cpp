#include "embedded/box.h"

#include <atomic>
#include <boost/multi_index/identity.hpp>
#include <boost/multi_index/ranked_index.hpp>
#include <boost/multi_index_container.hpp>
#include <stdexcept>

#include "embedded/word.h"

namespace tenure::embedded {
namespace {

class IndexedBox final : public RankedBox {
 public:
  void exchange(Element* out, Element* in, size_t index) override {
    // The steps that can throw come first, so that a failure changes nothing.
    const auto added = in != nullptr ? ranks_.insert(Ranked(in)).first : ranks_.end();
    try {
      TableBox::exchange(out, in, index);
    } catch (...) {
      if (in != nullptr) ranks_.erase(added);
      throw;
    }
    if (out != nullptr) ranks_.erase(ranks_.find(Ranked(out)));
  }

  ~IndexedBox() override {
    table_.dismantle(size(), [](Element* /*element*/) {});
    for (const Ranked& ranked : ranks_) Element::Deleter()(ranked.element);
  }

  void free_some(size_t count) override {
    table_.dismantle(count, [](Element* /*element*/) {});
    for (; ranks_.size() > size(); ranks_.erase(ranks_.begin())) {
      Element::Deleter()(ranks_.begin()->element);
    }
  }

  size_t count_while(Test test) const override {
    return ranks_.lower_bound_rank(test, [](const Ranked& ranked, const Test& passes) {
      return passes(ranked.element->name(), ranked.score);
    });
  }

  void visit_ranks(size_t first, size_t count, Visit visit) const override {
    for (auto next = ranks_.nth(first); count > 0; --count, ++next) {
      visit(next->element->name(), next->score);
    }
  }

 private:
  struct Ranked {
    explicit Ranked(Element* member)
        : score(Word::read<double>(member->value())), element(member) {}

    bool operator<(const Ranked& other) const {
      return score != other.score ? score < other.score : element->name() < other.element->name();
    }

    double score;
    Element* element;
  };

  boost::multi_index_container<Ranked,
                               boost::multi_index::indexed_by<boost::multi_index::ranked_unique<
                                   boost::multi_index::identity<Ranked>>>,
                               NodeAllocator<Ranked>>
      ranks_;
};

// In bytes: what an empty box takes beyond a ColdBox, and what it adds to each element.
struct BoxCost {
  int64_t empty;
  uint8_t element;
};
// Indexed by Type.
constexpr auto box_costs = std::to_array<BoxCost>({
    {0, 0},     // none
    {16, 12},   // string
    {256, 20},  // hash
    {704, 9},   // list
    {256, 20},  // set
    {384, 68},  // sorted_set
});

std::atomic<uint64_t> cold_boxes_made = 0;

}  // namespace

Element::Owner Element::make(const Name& name, std::string_view value) {
  Owner element(new (allocate_node(sizeof(Element) + name.text.size() + value.size())) Element);
  element->hash_ = name.table_hash();
  element->name_size_ = static_cast<uint32_t>(name.text.size());
  element->value_size_ = static_cast<uint32_t>(value.size());
  char* tail = reinterpret_cast<char*>(element.get() + 1);
  value.copy(tail + name.text.copy(tail, name.text.size()), value.size());
  return element;
}

std::unique_ptr<Box> Box::make(Type type, BoxId id) {
  std::unique_ptr<Box> box;
  if (type == Type::string) {
    box = std::make_unique<StringBox>();
  } else if (type == Type::list) {
    box = std::make_unique<ListBox>();
  } else if (type == Type::sorted_set) {
    box = RankedBox::make();
  } else {
    box = std::make_unique<TableBox>();
  }
  box->id = id;
  box->bytes = box_costs[static_cast<size_t>(type)].empty;
  box->element_share = box_costs[static_cast<size_t>(type)].element;
  return box;
}

ColdBox::ColdBox(BoxId box_id, bool is_one_chunk)
    : one_chunk(is_one_chunk), identity(++cold_boxes_made) {
  id = box_id;
  cold = true;
}

void ColdBox::exchange(Element* /*out*/, Element* /*in*/, size_t /*index*/) {
  throw std::logic_error("a command changed a value that was not read back");
}

bool is_one_chunk(const Value& value) {
  if (value.type != Type::string || value.box == nullptr) return false;
  return value.cold ? static_cast<const ColdBox*>(value.box)->one_chunk : value.box->size() == 1;
}

void TableBox::for_each(absl::FunctionRef<void(const Element&)> visit) const {
  table_.for_each(visit);
}

void TableBox::exchange(Element* out, Element* in, size_t /*index*/) {
  if (out == nullptr) {
    table_.insert(in);
  } else if (in == nullptr) {
    table_.erase(out);
  } else {
    table_.replace(out, in);
  }
}

void TableBox::free_some(size_t count) { table_.dismantle(count, Element::Deleter()); }

std::unique_ptr<RankedBox> RankedBox::make() { return std::make_unique<IndexedBox>(); }

}  // namespace tenure::embedded
