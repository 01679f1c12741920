#include "props/trace/trace.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <bit>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <limits>

#include <nlohmann/json.hpp>
#include "props/io/files.h"
#include "props/trace/checksum.h"
#include "props/trace/value_json.h"

namespace reweave::props {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Row awkward_values() {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  return {Null{},
          INT64_MIN,
          INT64_MAX,
          1.0,
          0.1,
          5e-324,
          1e308,
          infinity,
          -infinity,
          std::string(),
          std::string("é\"\n\0z", 6),
          std::string("\xff\xc3"),
          std::string("\xed\xa0\x80"),
          std::string("\xc0\x80"),
          Blob{},
          Blob{std::string("\0\xff", 2)}};
}

Row row_from_json_text(std::string_view text) { return row_from_json(Json::parse(text, nullptr, false)); }

TEST(ValueJson, KeepsEveryValue) {
  EXPECT_EQ(row_from_json_text(to_json_text(awkward_values())), awkward_values());
  const Row negative_zero = row_from_json_text(to_json_text({-0.0}));
  EXPECT_EQ(std::bit_cast<std::uint64_t>(std::get<double>(negative_zero[0])), std::bit_cast<std::uint64_t>(-0.0));
}

TEST(ValueJson, IsPlainWherePlainWillDo) {
  EXPECT_EQ(to_json_text({Null{}, std::int64_t{1}, 1.0, "a", Blob{"a"}}), R"([null,1,1.0,"a",{"blob":"61"}])");
}

TEST(ValueJson, RefusesOtherShapes) {
  for (const char* text :
       {"[", "1", "[true]", "[[]]", "[9223372036854775808]", R"([{"blob":"6"}])", R"([{"real":"nan"}])"}) {
    EXPECT_THROW(row_from_json_text(text), std::invalid_argument) << text;
  }
}

Trace full_trace() {
  Table table{
      .name = "t \xff", .columns = {{"c", "", "NOCASE", true}}, .indexes = {{"i", {{"c", true}}, Index::Kind::unique}}};
  for (const Value& value : awkward_values()) {
    table.rows.push_back({value});
    table.rowids.push_back(-std::ssize(table.rows));
  }
  Failure failure = make_failure(FailureKind::wrong_rows, "rows are missing", 3);
  failure.waits = {{{1, 2}, engine::WaitKind::space, {0, 0}, 4, "gather"}};
  failure.rows = Mismatch{2, 1, {awkward_values()}, {{1.5}}, {{7, {"a"}, {"b"}}}};
  return {.database = Database{{table}, {{"v", "CREATE VIEW v AS SELECT 1"}}},
          .provenance = Provenance::user,
          .sql = "SELECT '</script>\r\n{[:'",
          .settings = {"dop=2"},
          .plan = R"({"version":1})",
          .recipe = {.decisions = {{"join", "hash"}}},
          .fault = Fault{FaultKind::failed_read, AtChance{{2, 1}, 9}},
          .sqlite_version = "3.40.1",
          .schedule =
              {.steps = {{}, {0, sim::Op::spawn, 0, 1}, {1, sim::Op::lock, 1}},
               .events = {{sim::Event::Kind::mark, 2, sim::Name("branch {} worker {}", 2, 1), "send", {1, 0, -1, 0}}}},
          .preemptions = 1,
          .output = OutputDigest{1, UINT64_MAX},
          .rows_by_thread = {{1}, {0, 5}},
          .verdict = Verdict::fail,
          .failure = failure};
}

TEST(TraceFile, KeepsEverything) {
  const Trace trace = full_trace();
  const Trace read = parse_trace(to_json_text(trace));
  EXPECT_EQ(std::get<Database>(read.database), std::get<Database>(trace.database));
  EXPECT_EQ(
      std::tie(read.sql, read.settings, read.plan, read.recipe, read.fault, read.output, read.rows_by_thread),
      std::tie(trace.sql, trace.settings, trace.plan, trace.recipe, trace.fault, trace.output, trace.rows_by_thread));
  EXPECT_EQ(read.schedule.digest(), trace.schedule.digest());
  EXPECT_EQ(describe(read.failure.value()), describe(*trace.failure));
  EXPECT_EQ(to_json_text(read), to_json_text(trace));
}

TEST(TraceFile, SaysWhenItHoldsAUsersRows) {
  Trace trace = full_trace();
  EXPECT_THAT(to_json_text(trace), HasSubstr(R"("holds_user_rows": true)"));
  trace.database = DatabaseFile{"big.db", "0"};
  EXPECT_TRUE(holds_user_rows(trace)) << "the difference from SQLite holds rows too";
  trace.failure.reset();
  EXPECT_FALSE(holds_user_rows(trace));
}

TEST(TraceFile, MayHaveAByteOrderMarkAndOtherLineEnds) {
  const std::string text = to_json_text(full_trace());
  EXPECT_EQ(to_json_text(parse_trace("\xEF\xBB\xBF" + boost::replace_all_copy(text, "\n", "\r\n\t"))), text);
}

std::string refusal_of(const std::string& text, Checksum checksum = Checksum::verify) {
  try {
    parse_trace(text, checksum);
    return "accepted";
  } catch (const BadTrace& error) {
    return error.what();
  }
}

std::string edited(const char* from, const char* to) {
  return boost::replace_first_copy(to_json_text(full_trace()), from, to);
}

TEST(TraceFile, IsRefusedByCause) {
  EXPECT_THAT(refusal_of(edited("dop=2", "dop=3")), HasSubstr("edited"));
  EXPECT_THAT(refusal_of(edited(R"("version": 1)", R"("version": 2)")), HasSubstr("newer"));
  EXPECT_THAT(refusal_of(edited(R"("version": 1)", R"("version": ?)")), HasSubstr("line 3 is not JSON"));
  EXPECT_THAT(refusal_of(""), HasSubstr("empty"));
  EXPECT_THAT(refusal_of("SELECT 1"), HasSubstr("not a trace"));
  EXPECT_THAT(refusal_of(R"({"a": 1})"), HasSubstr("not a trace"));
  EXPECT_THAT(refusal_of(R"({"a": )" + std::string(100'000, '[')), HasSubstr("deep"));
}

TEST(TraceFile, IsRefusedWhereverItIsCut) {
  const std::string text = to_json_text(full_trace());
  for (std::size_t size = 1; size + 1 < text.size(); ++size) {
    ASSERT_THAT(refusal_of(text.substr(0, size)), HasSubstr("truncated")) << size;
  }
}

TEST(TraceFile, IsCheckedBehindItsChecksum) {
  EXPECT_THAT(refusal_of(edited(R"([1,"lock")", R"([99,"lock")"), Checksum::ignore),
              HasSubstr(R"("steps" is out of range)"));
  EXPECT_THAT(refusal_of(edited("[null]", "[null,1]"), Checksum::ignore), HasSubstr("wrong width"));
  EXPECT_THAT(refusal_of(edited(R"("sql")", R"("text")"), Checksum::ignore), HasSubstr(R"(has no "sql")"));
}

class Files : public testing::Test {
 protected:
  ~Files() override { std::filesystem::remove_all(folder); }

  std::filesystem::path folder = testing::TempDir() + "reweave files " + std::to_string(::getpid());
  std::string path = folder / "new" / "é.json";
};

TEST_F(Files, AreWrittenWholeWithNothingBeside) {
  write_file(path, "first");
  write_file(path, "second");
  EXPECT_EQ(read_file(path, 6), "second");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "new"), {}), 1);
}

TEST_F(Files, AreNeverWrittenOverAnInput) {
  write_file(path, "precious");
  std::filesystem::create_symlink(path, folder / "link");
  EXPECT_THAT([&] { write_file(folder / "link", "", {&path, 1}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("an input")));
  EXPECT_EQ(read_file(path, 100), "precious");
}

TEST_F(Files, AreRefusedByNameAndCause) {
  EXPECT_THAT([&] { read_file(path, 9); }, ThrowsMessage<std::runtime_error>(HasSubstr("é.json: No such file")));
  write_file(path, "ten bytes.");
  EXPECT_THAT([&] { read_file(path, 9); }, ThrowsMessage<std::runtime_error>(HasSubstr("limit of 9 bytes")));
  EXPECT_THAT([&] { write_file(folder, ""); }, ThrowsMessage<std::runtime_error>(HasSubstr("a folder")));
}

TEST(Checksum, OfTablesCoversWhatTheQueryNamesAndNoMore) {
  const auto checksum = [](const std::string& change) {
    const std::string script = "CREATE TABLE t(a); CREATE TABLE other(a); INSERT INTO t VALUES (1);";
    return checksum_of_tables(Connection::from_script(script + change), "SELECT * FROM t");
  };
  EXPECT_EQ(checksum("INSERT INTO other VALUES (1)"), checksum(""));
  for (const char* change : {"UPDATE t SET a = 1.0", "UPDATE t SET a = '1'", "INSERT INTO t VALUES (NULL)",
                             "CREATE INDEX i ON t(a)", "CREATE TEMP TABLE t(a)"}) {
    EXPECT_NE(checksum(change), checksum("")) << change;
  }
}

}  // namespace
}  // namespace reweave::props
