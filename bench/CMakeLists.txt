reweave_program(sim_bench FOLDERS sim ../tests/sim/bugs LINK reweave::sim)
reweave_program(planner_bench FOLDERS planner LINK reweave::planner reweave::sql)

find_package(SQLite3 REQUIRED)
reweave_program(import_bench FOLDERS import LINK reweave::import SQLite3::SQLite3)

reweave_program(harness_bench FOLDERS harness LINK reweave_allocator reweave::harness)
