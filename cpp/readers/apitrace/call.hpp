// One line of `apitrace dump`, taken apart. It knows nothing of what the calls mean.
#pragma once

#include <optional>
#include <stdexcept>

#include "common/integers.hpp"

namespace d3dfp::trace {

// A call is missing an argument that it needs, or has one that cannot be parsed.
class Malformed : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The names that a value may be written with, and what the SDK puts before them.
struct Vocabulary {
  std::span<const Named> names;
  std::string_view prefix;
  bool is_partial = false;  // other names with the prefix are flags that do not matter to us
};

// `name = value` pairs: a call's arguments, or a struct's members.
class Fields {
 public:
  explicit Fields(std::string_view text) : text_(text) {}

  // The value's text, without a leading `&`. Nested structs are not searched.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const;

  // These throw Malformed.
  [[nodiscard]] std::string_view text(std::string_view name) const;
  [[nodiscard]] i64 number(std::string_view name, Vocabulary words = {}) const;
  [[nodiscard]] u32 number32(std::string_view name, Vocabulary words = {}) const;

  // 0 for NULL, and for a value that the trace lacks.
  [[nodiscard]] u64 address(std::string_view name) const;
  // The members of a struct argument. Empty for NULL, and for a value that the trace lacks.
  [[nodiscard]] std::optional<Fields> members(std::string_view name) const;

 private:
  std::string_view text_;
};

constexpr bool is_name_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_';
}

std::string_view trimmed(std::string_view text);

// A number, a name, or several joined by `|`. Every flag and enum is read by this.
std::optional<i64> parse_value(std::string_view text, Vocabulary words = {});

struct Call {
  std::optional<i64> number;
  std::string_view interface_name;  // empty for a function
  std::string_view method;
  bool has_bracket = false;
  std::string_view rest;  // from after the opening bracket

  // Empty if the line is not a call, but a comment, a backtrace or shader text.
  static std::optional<Call> parse(std::string_view line);

  // True if the first argument (`this`, or the SDK version) is a bare number with no name.
  [[nodiscard]] bool lacks_argument_names() const {
    return !rest.empty() && rest.front() >= '0' && rest.front() <= '9';
  }
  // Whether the brackets hold values. In a backtrace they hold types.
  [[nodiscard]] bool lists_values() const;

  // The arguments, and the result, which is empty if the call never finished. Throws Malformed.
  [[nodiscard]] std::pair<Fields, std::string_view> split() const;
};

}  // namespace d3dfp::trace
