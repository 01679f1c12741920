// Every operator and function, against SQLite.

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <format>

#include "engine/data/hash.h"
#include "engine/expr/conversion.h"
#include "engine/import/connection.h"
#include "tests/engine/expr/differential.h"

namespace reweave::engine {
namespace {

using enum Function;

Values awkward_values() {
  return values_of(R"(NULL, 0, 1, -1, 2, 7, -7, 64, 4294967298, 9007199254740993, 9223372036854775807,
      -9223372036854775808, 0.0, -0.0, 1.0, 0.5, -2.5, 9007199254740992.0, 9223372036854775808.0, -1e300, 9e999, -9e999,
      '', '1', ' 2 ', '-3x', '1.5', '1e2', 'a', 'A', 'a ', 'é', 'twelve bytes', 'twelve bytes+', 'TWELVE bytes+',
      'a' || char(0) || 'b', x'', x'31', x'61')");
}

Values number_like_texts() {
  return values_of(R"('+1', '+-1', '-', '-0', '.', '.5', '5.', '-.e1', '1e', '1e+', '1.5e', '1E-2x', '0x10', '1 2',
      char(9) || '3' || char(10), '007', '3.0', '1e18', '1e19', '2251799813685248.0', '-2251799813685248.0',
      '9223372036854775807', '9223372036854775808', '-9223372036854775808', '-9223372036854775809',
      '123456789012345678901234567890', '0.000000000000000000000000000000123', '1e308', '1.8e308', '1e999999999999',
      '4.9e-324', '1e-400', '1' || char(0), '1.5x' || char(0), '1-' || char(0), 'x' || char(0), '2.0x', '-0.0', '-0.5',
      x'31', x'312e30', x'312e3578', '1995-03-15', 'Inf', 'NaN', '9007199254740993x', 1e15, 1e14, 123456789012345678.0, 1e-4,
      1e-5, 0.1 + 0.2, 999999999999999.9, CAST(x'80c3' AS TEXT), CAST(x'c0800aeda080' AS TEXT), '😀')");
}

Values few_values() { return values_of("NULL, 0, 1, 1.0, 2.5, 'a', 'A', 'a longer piece of text', x'61'"); }

/// Of every magnitude, and with few digits too, where ties lie.
Values scattered_reals(std::int64_t count) {
  Values reals;
  for (std::int64_t i = 1; i <= count; ++i) {
    const auto any = std::bit_cast<double>(hash_integer(i));
    if (!std::isnan(any)) reals.push_back(Value::of_real(any));
    reals.push_back(Value::of_real(static_cast<double>(hash_integer(-i) % 2'000'000 * 5) / std::pow(10, i % 9) - 500));
  }
  return reals;
}

TEST(LikeSqlite, Arithmetic) {
  const std::pair<Function, const char*> operators[] = {
      {add, "+"},     {subtract, "-"}, {multiply, "*"},    {divide, "/"},       {remainder, "%"},
      {bit_and, "&"}, {bit_or, "|"},   {shift_left, "<<"}, {shift_right, ">>"}, {concat, "||"}};
  for (const auto& [function, symbol] : operators) {
    expect_like_sqlite(std::format("?1 {} ?2", symbol), function, {awkward_values(), awkward_values()});
  }
  expect_like_sqlite("?1 * ?2", multiply, {number_like_texts(), values_of("1, 1.0")});
}

TEST(LikeSqlite, Comparisons) {
  const std::pair<Function, const char*> operators[] = {{equal, "="},       {not_equal, "<>"}, {less, "<"},
                                                        {less_equal, "<="}, {greater, ">"},    {greater_equal, ">="},
                                                        {is, "IS"},         {is_not, "IS NOT"}};
  const Values texts = values_of("NULL, 1, '', 'a', 'A', 'a ', 'B', 'é', 'É', x'61'");
  for (const auto& [function, symbol] : operators) {
    expect_like_sqlite(std::format("?1 {} ?2", symbol), function, {awkward_values(), awkward_values()});
    expect_like_sqlite(std::format("?1 {} ?2 COLLATE nocase", symbol), function, {texts, texts}, Collation::nocase);
    const auto negated = [comparison = function](std::vector<Expr> arguments) {
      return Expr::call(logical_not, {Expr::call(comparison, std::move(arguments), Collation::rtrim)});
    };
    expect_like_sqlite(std::format("NOT (?1 {} ?2 COLLATE rtrim)", symbol), negated, {texts, texts});
  }
}

TEST(LikeSqlite, FunctionsOfOneValue) {
  const std::pair<Function, const char*> functions[] = {{negate, "-?1"},
                                                        {bit_not, "~?1"},
                                                        {logical_not, "NOT ?1"},
                                                        {truth, "NOT NOT ?1"},
                                                        {is_null, "?1 IS NULL"},
                                                        {is_not_null, "?1 IS NOT NULL"},
                                                        {cast_integer, "CAST(?1 AS INTEGER)"},
                                                        {cast_real, "CAST(?1 AS REAL)"},
                                                        {cast_numeric, "CAST(?1 AS NUMERIC)"},
                                                        {cast_text, "CAST(?1 AS TEXT)"},
                                                        {cast_blob, "CAST(?1 AS BLOB)"},
                                                        {to_mixed, "?1"}};
  for (const Values& domain : {awkward_values(), number_like_texts()}) {
    for (const auto& [function, sql] : functions) expect_like_sqlite(sql, function, {domain});
    for (const char* name :
         {"abs", "sign", "round", "typeof", "length", "lower", "upper", "trim", "ltrim", "rtrim", "hex", "unicode"}) {
      expect_like_sqlite(std::format("{}(?1)", name), *find_sql_function(name, 1), {domain});
    }
  }
}

TEST(LikeSqlite, Affinities) {
  const auto compared_under = [](Affinity affinity) {
    return [=](std::vector<Expr> arguments) {
      return Expr::call(less_equal, {cast(arguments[1], affinity), apply_affinity(arguments[0], affinity)});
    };
  };
  for (const Values& domain : {awkward_values(), number_like_texts()}) {
    expect_like_sqlite("CAST(?2 AS NUMERIC) <= ?1", compared_under(Affinity::numeric), {domain, domain});
    expect_like_sqlite("CAST(?2 AS TEXT) <= ?1", compared_under(Affinity::text), {domain, domain});
  }
}

TEST(LikeSqlite, Summands) {
  const SqliteConnection connection = SqliteConnection::in_memory("oracle");
  for (const Values& domain : {awkward_values(), number_like_texts()}) {
    for (const Value& value : domain) {
      SqliteRows sum(connection, std::format("SELECT sum(v), v FROM (SELECT {} AS v)", to_sql(value.datum())));
      ASSERT_TRUE(sum.next());
      EXPECT_EQ(Value(to_summand(sum.datum(1))), Value(sum.datum(0))) << to_sql(value.datum());
    }
  }
}

TEST(LikeSqlite, RealsToAndFromText) {
  const Values reals = scattered_reals(1500);
  Values texts;
  for (const Value& real : reals) texts.push_back(Value::of_text(to_sql(real.datum())));
  expect_like_sqlite("CAST(?1 AS TEXT)", cast_text, {reals});
  expect_like_sqlite("CAST(?1 AS REAL)", cast_real, {texts});
  expect_like_sqlite("round(?1, ?2)", round, {scattered_reals(500), values_of("0, 1, 2, 3, 7, 14, 25")});
  expect_like_sqlite("round(?1, ?2)", round, {awkward_values(), awkward_values()});
}

TEST(LikeSqlite, Choices) {
  const std::vector<Values> three(3, few_values());
  expect_like_sqlite("?1 AND ?2 AND ?3", logical_and, three);
  expect_like_sqlite("?1 OR ?2 OR ?3", logical_or, three);
  expect_like_sqlite("iif(?1, ?2, ?3)", case_when, three);
  const Values truths = values_of("NULL, 0, 1");
  expect_like_sqlite("CASE WHEN ?1 THEN ?2 WHEN ?3 THEN ?4 END", case_when,
                     {truths, few_values(), truths, few_values()});
  expect_like_sqlite("coalesce(?1, ?2, ?3)", coalesce, three);
  expect_like_sqlite("min(?1, ?2, ?3)", min, three);
  expect_like_sqlite("max(?1 COLLATE nocase, ?2, ?3)", max, three, Collation::nocase);
  expect_like_sqlite("nullif(?1 COLLATE nocase, ?2)", nullif, {few_values(), few_values()}, Collation::nocase);
  const auto nested = [](std::vector<Expr> x) {
    const Expr either = Expr::call(logical_or, {x[1], Expr::call(logical_and, {x[2], x[3]})});
    return Expr::call(case_when, {x[0], either, Expr::call(coalesce, {x[3], Expr::call(logical_not, {either})})});
  };
  expect_like_sqlite("iif(?1, ?2 OR ?3 AND ?4, coalesce(?4, NOT (?2 OR ?3 AND ?4)))", nested, std::vector(4, truths));
}

TEST(LikeSqlite, InLists) {
  expect_like_sqlite("?1 IN ()", in_list, {few_values()});
  expect_like_sqlite("?1 IN (?2)", in_list, {few_values(), few_values()});
  expect_like_sqlite("?1 IN (?2, ?3)", in_list, std::vector(3, few_values()));
  expect_like_sqlite("?1 COLLATE nocase IN (?2, ?3)", in_list, std::vector(3, few_values()), Collation::nocase);
  std::string list = "0.5";
  for (int i = 0; i < 40; i += 2) list += std::format(", {0}, '{0}'", 41 - i);
  const auto in_long_list = [&](std::vector<Expr> arguments) {
    for (const Value& value : values_of(list)) arguments.push_back(Expr::literal(value));
    return Expr::call(in_list, std::move(arguments));
  };
  expect_like_sqlite("?1 IN (" + list + ")", in_long_list, {values_of("NULL, 2, 3, 41, 42, 7.0, 0.5, '7', '8', ''")});
}

TEST(LikeSqlite, TextFunctions) {
  const Values texts = values_of(
      "NULL, '', 'a', ' abéab ', 'a text that is not short', 'éé', 'ab' || char(0) || 'a', 121, 1.5, x'', x'61c3a962', "
      "CAST(x'a9' AS TEXT)");
  const Values numbers = values_of(
      "NULL, 0, 1, 2, 5, 9, -1, -3, -9, 1.9, '2', 999999999, -999999999, 2147483647, 4294967297, -4294967297");
  expect_like_sqlite("substr(?1, ?2)", substr, {texts, numbers});
  expect_like_sqlite("substr(?1, ?2, ?3)", substr, {texts, numbers, numbers});
  const Values parts = values_of("NULL, '', 'a', 'ab', ' a', 'é', char(0), 1, x'', x'a9'");
  expect_like_sqlite("replace(?1, ?2, ?3)", *find_sql_function("replace"), {texts, parts, parts});
  for (const char* name : {"instr", "trim", "ltrim", "rtrim"}) {
    expect_like_sqlite(std::format("{}(?1, ?2)", name), *find_sql_function(name, 2), {texts, parts});
  }
}

/// `count` texts, each of fewer than `longest` of `pieces`.
Values scattered_texts(std::int64_t count, std::uint64_t longest, const std::vector<std::string>& pieces) {
  Values texts;
  for (std::int64_t i = 0; i < count; ++i) {
    std::string text;
    for (auto left = static_cast<std::int64_t>(hash_integer(i) % longest); left > 0; --left) {
      text += pieces[hash_integer(i * 100 + left) % pieces.size()];
    }
    texts.push_back(Value::of_text(text));
  }
  return texts;
}

TEST(LikeSqlite, Patterns) {
  const std::string nul(1, '\0');
  const Values texts = scattered_texts(40, 4, {"a", "A", "b", "é", "%", "_", "]", "-", nul});
  const Values patterns = scattered_texts(80, 5, {"a", "B", "é", "%", "%", "_"});
  expect_like_sqlite("?2 LIKE ?1", like, {patterns, texts});
  expect_like_sqlite("?2 LIKE ?1 ESCAPE ?3", like,
                     {patterns, values_of("'', 'a', 'b', '%', 'é_', 'a%'"), values_of("'a', '%', '_', 'é'")});
  expect_like_sqlite("?2 LIKE ?1 ESCAPE ?3", like,
                     {values_of("'a', 1"), values_of("'a', 1, x'61'"), values_of("NULL, '', 'ab', 1")});
  expect_like_sqlite(
      "?2 LIKE ?1", like,
      {scattered_texts(60, 7, {"%", "%", "ab", "B", "c@"}),
       scattered_texts(60, 50, {"a", "b", "A", "B", "c", "@", "`", "xx", "yé", "  ", "aB", "zzz" + nul})});
  expect_like_sqlite(
      "?2 GLOB ?1", glob,
      {scattered_texts(200, 7, {"a", "é", "*", "?", "[", "[", "]", "]", "^", "-", "[a-b]", "[^A]"}), texts});
  for (const auto& [function, sql] : {std::pair{like, "?2 LIKE ?1"}, {glob, "?2 GLOB ?1"}}) {
    expect_like_sqlite(sql, function, {few_values(), few_values()});
  }
}

Values time_values() {
  return values_of(
      R"(NULL, '2024-02-29', '2023-02-31', '2023-12-31 23:59:59.9996', '1999-01-03T04:05', '2000-01-01 24:00',
      '2020-06-15 12:30:45.125 +05:30', '2020-06-15 00:10-01:00', '2020-06-15 12:30Z ', '12:34:56', '24:00', '00:30+02:00',
      '0000-01-01', '-0044-03-15', '9999-12-31 23:59:59', '2020-13-01', '2020-00-01', '2020-01-32', '202a-01-01', '2020-1-1', '2020-01-01x', '2020-01-01 25:00', '', 'soon',
      2451545, 2451545.25, '2460000.5', 0, -1, 1700000000, 1700000000.5, 1e15, x'323032302d30312d3032')");
}

TEST(LikeSqlite, DatesAndTimes) {
  for (const char* name : {"date", "time", "datetime", "julianday", "unixepoch"}) {
    expect_like_sqlite(std::format("{}(?1)", name), *find_sql_function(name, 1), {time_values()});
  }
  const Values formats = values_of(
      "NULL, '', '%Y-%m-%d %H:%M:%S', '%f %j %J %s', '%w %W %%', '%q', 'a%', 5, '%Y', '%Y-%m', '%m-%d', '%m', '%d', "
      "'%F %T', '%e %G %V %u'");
  expect_like_sqlite("strftime(?1, ?2)", strftime, {formats, time_values()});
}

TEST(LikeSqlite, DateModifiers) {
  const Values modifiers =
      values_of(R"(NULL, '', '+1 day', '-90 DAYS', '1.5 hours', '-0.0005 seconds', '+30 minute', '+1 month',
      '-13 months', '2.5 months', '+1 year', '-1.25 years', '+9000 years', '1day', '1 fortnight', '1e30 days', '+01:30', '-00:00:01.5',
      '24:00', 'start of day', 'start of month', 'Start of Year', 'start of week', 'weekday 0', 'weekday 3', 'weekday 7', 'unixepoch',
      'julianday', 'auto', 5, 'subsec', 'SubSecond', 'floor', 'ceiling', 'end of month', '+0001-02-03')");
  const Values format = values_of("'%Y-%m-%d %H:%M:%f %j'");
  expect_like_sqlite("strftime(?1, ?2, ?3)", strftime, {format, time_values(), modifiers});
  expect_like_sqlite("unixepoch(?1, ?2)", *find_sql_function("unixepoch"), {time_values(), modifiers});
  expect_like_sqlite("datetime(?1, ?2, ?3)", *find_sql_function("datetime"),
                     {values_of("'2023-01-31 10:20:30', 1700000000"), modifiers, modifiers});
}

// The engine computes the following itself. Each test draws values within the reach of its kernel, and just beyond.

/// Decimals of 1 to 17 digits, with up to 5 after the point.
std::vector<std::string> scattered_decimals(std::int64_t count) {
  std::vector<std::string> decimals;
  for (std::int64_t i = 0; i < count; ++i) {
    std::string text = std::format("{:020}", hash_integer(i)).substr(3 + hash_integer(~i) % 17);
    const auto places = static_cast<std::size_t>(i % 6);
    if (places > 0 && places <= text.size()) text.insert(text.size() - places, ".");
    decimals.push_back(i % 5 == 0 ? "-" + text : text);
  }
  return decimals;
}

TEST(OwnKernel, ReadsShortDecimals) {
  Values texts;
  for (const std::string& decimal : scattered_decimals(8000)) texts.push_back(Value::of_text(decimal));
  expect_like_sqlite("CAST(?1 AS REAL)", cast_real, {texts});

  texts = scattered_texts(1500, 7, {"1", "0", "25", ".", ".", "-", "+", "e", "x", " ", "_", "é", std::string(1, '\0')});
  for (const auto& [function, type] :
       {std::pair{cast_real, "REAL"}, {cast_integer, "INTEGER"}, {cast_numeric, "NUMERIC"}}) {
    expect_like_sqlite(std::format("CAST(?1 AS {})", type), function, {texts});
  }
  expect_like_sqlite("?1 - ?2", subtract, {texts, values_of("1")});
  const auto equals_its_number = [](std::vector<Expr> x) {
    return Expr::call(equal, {cast(x[0], Affinity::numeric), apply_affinity(x[0], Affinity::numeric)});
  };
  expect_like_sqlite("CAST(?1 AS NUMERIC) = ?1", equals_its_number, {texts});
}

TEST(OwnKernel, WritesAndRoundsShortDecimals) {
  Values reals;
  for (const std::string& decimal : scattered_decimals(8000)) reals.push_back(Value::of_real(std::stod(decimal)));
  expect_like_sqlite("CAST(?1 AS TEXT)", cast_text, {reals});
  reals.resize(2000);
  reals.append_range(values_of("0.49999999999999994, -0.0004, 4503599627370495.5, 999999999.9996"));
  expect_like_sqlite("round(?1)", round, {reals});
  expect_like_sqlite("round(?1, ?2)", round, {reals, values_of("-1, 0, 1, 2, 3, 4")});
}

TEST(OwnKernel, TakesDatesApart) {
  Values dates;
  for (std::int64_t i = 0; i < 1500; ++i) {
    const auto below = [i](std::int64_t field, std::uint64_t end) { return hash_integer(i * 8 + field) % end; };
    std::string date = std::format("{:04}-{:02}-{:02}", below(0, i % 4 == 0 ? 400 : 10'000), below(1, 14),
                                   i % 3 == 0 ? below(2, 28) : 28 + below(2, 5));
    if (i % 2 == 0) date += std::format(" {:02}:{:02}:{:02}", below(3, 26), below(4, 62), below(5, 62));
    if (i % 7 == 0) date[below(6, date.size())] = "x :-"[below(7, 4)];
    dates.push_back(Value::of_text(date));
  }
  expect_like_sqlite("date(?1)", date, {dates});
  expect_like_sqlite("strftime(?1, ?2)", strftime,
                     {values_of("'%Y', '%Y-%m', '%Y-%m-%d', '%m', '%m-%d', '%d'"), dates});
}

TEST(OwnKernel, MeasuresCutsAndSearchesText) {
  const std::vector<std::string> pieces{
      "a", "Z", "@[", "`{", " ", " ", "7", "more than twelve", "é", "😀", "\x80", "\xc3", std::string(1, '\0')};
  const Values texts = scattered_texts(400, 6, pieces);
  for (const char* name : {"length", "lower", "upper", "trim"}) {
    expect_like_sqlite(std::format("{}(?1)", name), *find_sql_function(name), {texts});
  }
  const Values some(texts.begin(), texts.begin() + 80);
  const Values bounds = values_of("-20, -2, -1, 0, 1, 3, 14");
  expect_like_sqlite("substr(?1, ?2)", substr, {some, bounds});
  expect_like_sqlite("substr(?1, ?2, ?3)", substr, {some, bounds, bounds});
  expect_like_sqlite("instr(?1, ?2)", instr, {some, scattered_texts(30, 3, pieces)});
  expect_like_sqlite("?1 || ?2", concat, {some, scattered_texts(30, 3, pieces)});
}

}  // namespace
}  // namespace reweave::engine
