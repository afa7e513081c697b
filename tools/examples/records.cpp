// Stores a struct whole and live, and guards another with a validator.

#include <tenure/record.h>
#include <tenure/tenure.h>

#include <iostream>

struct Person {
  std::string name;
  int age = 0;
  std::vector<std::string> tags = {};
  TENURE_RECORD(Person, "person", name, age, tags);
};

struct Account {
  int64_t balance = 0;
  int64_t overdraft = 0;
  TENURE_RECORD(Account, "account", balance, overdraft);

  void validate() const {
    if (balance < -overdraft) throw tenure::InvalidArgument("the account would be overdrawn");
  }
};

int main(int argc, char** argv) {
  try {
    const auto domain = tenure::Domain::open(argc > 1 ? argv[1] : "memory:", "examples");
    const tenure::Namespace ns = domain.ensure_namespace("records");

    ns.set("bob", Person{"Bob", 41});
    std::cout << ns.get("bob").as<Person>().age << '\n';

    ns.set("ada", tenure::live(Person{"Ada", 36}));
    const auto ada = ns.get("ada").as<tenure::LiveRecord<Person>>();
    ada.set<&Person::age>(37);
    ada.child<&Person::tags>().push_back("vip");
    std::cout << ada.get<&Person::age>() << '\n' << ada.snapshot() << '\n';

    ns.set("account", tenure::live(Account{.balance = 10}));
    const auto account = ns.get("account").as<tenure::LiveRecord<Account>>();
    try {
      account.update([](Account& record) { record.balance -= 25; });
    } catch (const tenure::InvalidArgument& error) {
      std::cout << error.what() << '\n';
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
