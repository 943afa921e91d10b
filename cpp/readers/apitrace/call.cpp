#include "readers/apitrace/call.hpp"

#include <charconv>
#include <string>
#include <tuple>
#include <utility>

namespace d3dfp::trace {
namespace {

using std::string_view;

// Where the first comma or unmatched closing bracket outside all brackets is, or the text's length.
size_t end_of_item(string_view text, size_t at) {
  for (size_t depth = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '(' || letter == '{' || letter == '[') {
      ++depth;
    } else if (letter == ')' || letter == '}' || letter == ']') {
      if (depth-- == 0) {
        break;
      }
    } else if (letter == ',' && depth == 0) {
      break;
    }
  }
  return at;
}

std::optional<i64> parse_word(string_view word, Vocabulary words) {
  const bool is_hex = word.starts_with("0x");
  const char* const end = word.data() + word.size();
  if (is_hex) {
    u64 bits = 0;
    const auto parsed = std::from_chars(word.data() + 2, end, bits, 16);
    return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(static_cast<i64>(bits))
                                                         : std::nullopt;
  }
  i64 number = 0;
  if (const auto parsed = std::from_chars(word.data(), word.data() + word.size(), number);
      parsed.ec == std::errc() && parsed.ptr == end) {
    return number;
  }
  if (word == "NULL" || word == "FALSE" || word == "false" || word == "TRUE" || word == "true") {
    return word == "TRUE" || word == "true" ? 1 : 0;
  }
  if (!word.starts_with(words.prefix)) {
    return std::nullopt;
  }
  for (const Named& named : words.names) {
    if (word.substr(words.prefix.size()) == named.name) {
      return named.value;
    }
  }
  return words.is_partial ? std::optional<i64>(0) : std::nullopt;
}

// What a pointer points at is written as `&value`, or in some dumps as `[value]`.
string_view pointed_at(string_view item) {
  if (item.starts_with('[') && item.ends_with(']')) {
    return trimmed(item.substr(1, item.size() - 2));
  }
  return item.starts_with('&') ? item.substr(1) : item;
}

string_view take_name(string_view& text) {
  const auto length =
      static_cast<size_t>(std::ranges::find_if_not(text, is_name_letter) - text.begin());
  const string_view name = text.substr(0, length);
  text.remove_prefix(length);
  return name;
}

}  // namespace

string_view trimmed(string_view text) {
  const auto is_blank = [](char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r';
  };
  while (!text.empty() && is_blank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_blank(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::optional<i64> parse_value(string_view text, Vocabulary words) {
  i64 value = 0;
  for (size_t at = 0; at <= text.size();) {
    const size_t end = std::min(text.find('|', at), text.size());
    const std::optional<i64> part = parse_word(trimmed(text.substr(at, end - at)), words);
    if (!part) {
      return std::nullopt;
    }
    value |= *part;
    at = end + 1;
  }
  return value;
}

std::optional<string_view> Fields::find(string_view name) const {
  for (size_t at = 0; at < text_.size();) {
    const size_t end = end_of_item(text_, at);
    string_view item = trimmed(text_.substr(at, end - at));
    if (item.starts_with(name) && item.substr(name.size()).starts_with(" = ")) {
      item.remove_prefix(name.size() + 3);
      return pointed_at(item);
    }
    at = end + 1;
  }
  return std::nullopt;
}

string_view Fields::text(string_view name) const {
  const auto value = find(name);
  if (!value) {
    throw Malformed("it has no argument or member named " + std::string(name));
  }
  return *value;
}

i64 Fields::number(string_view name, Vocabulary words) const {
  const auto value = parse_value(text(name), words);
  if (!value || *value < std::numeric_limits<i32>::min() ||
      std::cmp_greater(*value, std::numeric_limits<u32>::max())) {
    throw Malformed("its " + std::string(name) + " is not a 32-bit number or a known name");
  }
  return *value;
}

u32 Fields::number32(string_view name, Vocabulary words) const {
  return static_cast<u32>(number(name, words));
}

u64 Fields::address(string_view name) const {
  const string_view given = text(name);
  const auto value = given == "?" ? 0 : parse_value(given);
  if (!value) {
    throw Malformed("its " + std::string(name) + " is not a pointer");
  }
  return static_cast<u64>(*value);
}

std::optional<Fields> Fields::members(string_view name) const {
  const string_view value = text(name);
  if (value.size() < 2 || value.front() != '{') {
    std::ignore = address(name);  // throws unless the value is a pointer
    return std::nullopt;
  }
  return Fields(value.substr(1, value.size() - 2));
}

std::optional<Call> Call::parse(string_view line) {
  Call call;
  line = trimmed(line);
  i64 number = 0;
  if (const auto parsed = std::from_chars(line.data(), line.data() + line.size(), number);
      parsed.ec == std::errc() && number >= 0) {
    call.number = number;
    line = trimmed(line.substr(static_cast<size_t>(parsed.ptr - line.data())));
  }
  if (line.starts_with('@')) {  // the thread
    line.remove_prefix(1);
    take_name(line);
    line = trimmed(line);
  }
  call.method = take_name(line);
  if (line.starts_with("::")) {
    line.remove_prefix(2);
    call.interface_name = call.method;
    call.method = take_name(line);
  }
  call.has_bracket = !call.method.empty() && line.starts_with('(');
  if (call.has_bracket) {
    call.rest = line.substr(1);
    return call;
  }
  // A method name with no opening bracket after it is a damaged call, unless the line is part of a
  // backtrace.
  const bool is_damaged = !call.interface_name.empty() &&
                          (call.number || line.empty() || trimmed(line).starts_with('('));
  return is_damaged ? std::optional(call) : std::nullopt;
}

bool Call::lists_values() const {
  string_view after_name = rest;
  const bool is_method = take_name(after_name) == "this";
  return is_method || lacks_argument_names() || trimmed(after_name).starts_with('=');
}

std::pair<Fields, string_view> Call::split() const {
  size_t end = end_of_item(rest, 0);
  while (end < rest.size() && rest[end] == ',') {
    end = end_of_item(rest, end + 1);
  }
  if (end == rest.size()) {
    throw Malformed("the line ends in the middle of its arguments");
  }
  const string_view after = rest.substr(end + 1);
  const string_view tail = trimmed(after.substr(0, after.find("//")));
  const string_view result = tail.starts_with('=') ? trimmed(tail.substr(1)) : string_view();
  const auto is_result_letter = [](char letter) {
    return is_name_letter(letter) || letter == '-' || letter == '?';
  };
  if ((!tail.empty() && result.empty()) || !std::ranges::all_of(result, is_result_letter)) {
    throw Malformed("what follows its arguments is not a result");
  }
  return {Fields(rest.substr(0, end)), result};
}

}  // namespace d3dfp::trace
