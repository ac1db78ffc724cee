#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "fogbench/domains/options.hpp"

namespace fogbench {

// How a domain, a solver or a belief presents itself.
struct Description {
  std::string name;
  int version = 1;  // Raise it whenever the same options come to give other results.
  std::string summary;
  std::vector<OptionSpec> options = {};
  // Options for further instances that the common tests and the microbenchmarks should cover.
  std::vector<std::string> examples = {};
};

// `name:key=value,key=value`, cut at its first colon.
struct Spec {
  explicit Spec(std::string_view text);
  std::string_view name;
  std::string_view options;
};

[[noreturn]] void throw_unknown_name(std::string_view kind, std::string_view name,
                                     const std::vector<std::string>& valid);

// An entry with the options that the user gave it. Making the thing resolves any "auto" in them.
template <class Entry>
struct Configured {
  const Entry* entry = nullptr;
  Options options;
};

// All entries of one kind, by name. Each adds itself from its own file, before main starts:
//   const Registered<DomainEntry> kTiger({...});
template <class Entry>
class Registry {
 public:
  static const std::vector<const Entry*>& entries() { return list(); }

  static void add(const Entry& entry) {
    const auto name = [](const Entry* other) { return other->about.name; };
    list().insert(std::ranges::upper_bound(list(), entry.about.name, {}, name), &entry);
  }

  // Throws a UsageError for an unknown name, an unknown key or a bad value.
  static Configured<Entry> configure(std::string_view text) {
    const Spec spec(text);
    std::vector<std::string> names;
    for (const Entry* entry : entries()) {
      if (entry->about.name == spec.name) {
        return {entry, Options(spec.name, entry->about.options, spec.options)};
      }
      names.push_back(entry->about.name);
    }
    throw_unknown_name(Entry::kKind, spec.name, names);
  }

  // Every entry at its defaults and as each of its examples.
  static std::vector<std::string> examples() {
    std::vector<std::string> texts;
    for (const Entry* entry : entries()) {
      texts.push_back(entry->about.name);
      for (const std::string& options : entry->about.examples) {
        texts.push_back(entry->about.name + ":" + options);
      }
    }
    return texts;
  }

 private:
  static std::vector<const Entry*>& list() {
    static std::vector<const Entry*> all;
    return all;
  }
};

template <class Entry>
class Registered {
 public:
  explicit Registered(Entry entry) : entry_(std::move(entry)) { Registry<Entry>::add(entry_); }
  Registered(const Registered&) = delete;
  Registered& operator=(const Registered&) = delete;

 private:
  Entry entry_;
};

}  // namespace fogbench
