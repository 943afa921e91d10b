// Values as text, for messages.
#pragma once

#include <charconv>
#include <initializer_list>
#include <string>
#include <utility>

#include "common/integers.hpp"

namespace d3dfp {

inline std::string hex(u64 value) {
  char digits[16];
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), value, 16).ptr);
}

// The name of an enum value, or the number as text if it has no name.
inline std::string name_of(std::span<const Named> names, u32 value) {
  for (const Named& named : names) {
    if (named.value == value) {
      return named.name;
    }
  }
  return std::to_string(value);
}

inline std::string flag_names(std::span<const Named> names, u32 flags) {
  std::string text;
  for (const Named& named : names) {
    if (is_power_of_two(named.value) && (flags & named.value) != 0) {
      text += (text.empty() ? "" : "|") + std::string(named.name);
      flags &= ~named.value;
    }
  }
  if (flags != 0) {
    text += (text.empty() ? "" : "|") + hex(flags);
  }
  return text.empty() ? "NONE" : text;
}

using Placeholders = std::initializer_list<std::pair<std::string_view, std::string>>;

// Replaces each {name} in a message.
inline std::string fill_in(std::string_view message, Placeholders values) {
  std::string text;
  for (size_t open = message.find('{'); open != std::string_view::npos; open = message.find('{')) {
    const size_t close = message.find('}', open);
    const std::string_view name = message.substr(open + 1, close - open - 1);
    const auto* found = std::ranges::find(values, name, &Placeholders::value_type::first);
    const bool is_known = close != std::string_view::npos && found != values.end();
    text += message.substr(0, open);
    text += is_known ? std::string_view(found->second) : "{";
    message.remove_prefix((is_known ? close : open) + 1);
  }
  text += message;
  return text;
}

}  // namespace d3dfp
