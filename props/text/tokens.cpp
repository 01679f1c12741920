#include "props/text/tokens.h"

#include <algorithm>

#include "props/model/value.h"

namespace reweave::props {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

std::size_t length_through(std::string_view rest, std::string_view end, std::size_t from) {
  const std::size_t found = rest.find(end, from);
  return found == std::string_view::npos ? rest.size() : found + end.size();
}

std::size_t blank_length(std::string_view rest) {
  if (rest.starts_with("--")) return length_through(rest, "\n", 2);
  if (rest.starts_with("/*")) return length_through(rest, "*/", 2);
  if (rest.starts_with("\xEF\xBB\xBF")) return 3;
  return std::min(rest.find_first_not_of(" \t\n\r\f"), rest.size());
}

std::size_t quoted_length(std::string_view rest) {
  if (rest[0] == '[') return length_through(rest, "]", 1);
  std::size_t length = 0;
  while (length < rest.size() && rest[length] == rest[0]) length = length_through(rest, rest.substr(0, 1), length + 1);
  return length;
}

std::size_t number_length(std::string_view rest) {
  const bool hexadecimal = rest.starts_with("0x") || rest.starts_with("0X");
  std::size_t length = 1;
  for (; length < rest.size(); ++length) {
    const char c = rest[length];
    const bool after_exponent = !hexadecimal && (rest[length - 1] == 'e' || rest[length - 1] == 'E');
    const bool is_exponent_sign = after_exponent && (c == '+' || c == '-');
    if (!is_word_character(c) && c != '.' && !is_exponent_sign) break;
  }
  return length;
}

Token first_token(std::string_view rest) {
  const auto verbatim = [rest](Token::Kind kind, std::size_t length) {
    return Token{kind, rest.substr(0, length), std::string(rest.substr(0, length))};
  };
  const char first = rest[0];
  const char second = rest.size() > 1 ? rest[1] : ' ';
  if (first == '\'') return verbatim(Token::Kind::literal, quoted_length(rest));
  if ((first == 'x' || first == 'X') && second == '\'') {
    return verbatim(Token::Kind::literal, 1 + quoted_length(rest.substr(1)));
  }
  if (first == '"' || first == '`' || first == '[') {
    const std::string_view text = rest.substr(0, quoted_length(rest));
    return {Token::Kind::quoted_name, text, lower_case(unquoted(text))};
  }
  if (is_digit(first) || (first == '.' && is_digit(second))) return verbatim(Token::Kind::number, number_length(rest));
  if (is_word_character(first)) {
    const std::string_view text(rest.begin(), std::find_if_not(rest.begin(), rest.end(), is_word_character));
    return {Token::Kind::word, text, lower_case(text)};
  }
  for (const std::string_view symbol : {"->>", "->", "||", "<=", ">=", "<>", "!=", "==", "<<", ">>"}) {
    if (rest.starts_with(symbol)) return verbatim(Token::Kind::symbol, symbol.size());
  }
  return verbatim(Token::Kind::symbol, 1);
}

}  // namespace

bool Token::is_any(std::initializer_list<std::string_view> lower) const {
  return kind != Kind::quoted_name && std::find(lower.begin(), lower.end(), key) != lower.end();
}

bool Token::is_name() const {
  if (kind != Kind::word) return kind == Kind::quoted_name;
  return !is_any({"all",    "and",    "as",     "between", "by",    "case",   "collate", "distinct", "else",
                  "end",    "escape", "exists", "false",   "from",  "glob",   "in",      "is",       "isnull",
                  "join",   "like",   "match",  "not",     "null",  "on",     "or",      "notnull",  "over",
                  "regexp", "select", "then",   "true",    "using", "values", "when",    "where",    "having"});
}

std::vector<Token> tokenize(std::string_view sql) {
  std::vector<Token> tokens;
  std::vector<std::size_t> open;
  while (!sql.empty()) {
    if (const std::size_t blank = blank_length(sql); blank > 0) {
      sql.remove_prefix(blank);
      continue;
    }
    const Token& token = tokens.emplace_back(first_token(sql));
    sql.remove_prefix(token.text.size());
    if (token.is("(")) open.push_back(tokens.size() - 1);
    if (token.is(")") && !open.empty()) {
      tokens[open.back()].extent = tokens.size() - open.back();
      open.pop_back();
    }
  }
  return tokens;
}

std::string_view text_of(Tokens tokens) {
  if (tokens.empty()) return {};
  return {tokens.front().text.begin(), tokens.back().text.end()};
}

std::string replaced(Tokens whole, Tokens part, std::string_view replacement) {
  std::string text(text_of(whole).begin(), text_of(part).begin());
  return text.append(replacement).append(text_of(part).end(), text_of(whole).end());
}

std::string edited(Tokens whole, std::vector<Edit> edits) {
  std::ranges::sort(edits, {}, [](const Edit& edit) { return std::pair(edit.at.data(), -std::ssize(edit.at)); });
  std::string text;
  const char* copied = text_of(whole).begin();
  for (const auto& [at, replacement] : edits) {
    if (text_of(at).begin() < copied) continue;
    text.append(copied, text_of(at).begin()).append(" ").append(replacement).append(" ");
    copied = text_of(at).end();
  }
  return text.append(copied, text_of(whole).end());
}

std::string unquoted(std::string_view text) {
  std::string name;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    name += text[i];
    if (text[i] == text[0] && text[0] != '[') ++i;
  }
  return name;
}

std::size_t find_keyword(Tokens tokens, std::initializer_list<std::string_view> keywords) {
  for (std::size_t i = 0; i < tokens.size(); i += tokens[i].extent) {
    if (!tokens[i].is_any(keywords)) continue;
    const bool in_is_distinct_from = tokens[i].is("from") && i > 0 && tokens[i - 1].is("distinct");
    const bool is_only_a_name = tokens[i].is("window") && (i + 2 >= tokens.size() || !tokens[i + 2].is("as"));
    if (!in_is_distinct_from && !is_only_a_name) return i;
  }
  return tokens.size();
}

bool has_word(Tokens tokens, std::initializer_list<std::string_view> keywords) {
  return std::ranges::any_of(tokens, [&](const Token& token) { return token.is_any(keywords); });
}

std::vector<Tokens> split(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  while (!tokens.empty()) {
    const std::size_t end = find_keyword(tokens, {separator});
    if (end > 0) parts.push_back(tokens.first(end));
    tokens = tokens.subspan(std::min(end + 1, tokens.size()));
  }
  return parts;
}

Tokens inside(Tokens tokens, std::size_t position) {
  return tokens.subspan(position + 1, std::max<std::size_t>(tokens[position].extent, 2) - 2);
}

Tokens unwrapped(Tokens tokens) {
  while (tokens.size() > 2 && tokens[0].extent == tokens.size() && !tokens[1].is_any({"select", "with", "values"})) {
    tokens = inside(tokens, 0);
  }
  return tokens;
}

bool same_tokens(Tokens left, Tokens right) {
  left = unwrapped(left);
  right = unwrapped(right);
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](const Token& a, const Token& b) { return a.key == b.key; });
}

}  // namespace reweave::props
