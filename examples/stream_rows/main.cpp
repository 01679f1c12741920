// Prints the rows of a query as they come, and cancels it if it takes over a minute.

#include <reweave/engine.h>

#include <chrono>
#include <condition_variable>
#include <iostream>
#include <mutex>
#include <thread>

namespace {

struct PrintCell {
  void operator()(std::monostate /*null*/) const { std::cout << "NULL"; }
  void operator()(reweave::BlobView blob) const { std::cout << blob.bytes.size() << " bytes"; }
  void operator()(const auto& number_or_text) const { std::cout << number_or_text; }
};

void print_rows(const reweave::Statement& statement) {
  reweave::Cursor cursor = statement.run();
  const std::jthread deadline([&](const std::stop_token& finished) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, finished, std::chrono::minutes(1), [] { return false; });
    cursor.cancel();
  });
  while (const auto rows = cursor.next()) {
    for (std::size_t row = 0; row < rows->size(); ++row) {
      for (std::size_t column = 0; column < statement.columns().size(); ++column) {
        std::visit(PrintCell{}, rows->at(row, column));
        std::cout << (column + 1 < statement.columns().size() ? '\t' : '\n');
      }
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: stream_rows DATABASE SQL\n";
    return 2;
  }
  print_rows(reweave::Database::open(argv[1]).prepare(argv[2], {"dop=4", "memory_limit=256MB"}));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
