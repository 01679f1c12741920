find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

reweave_library(command_line FOLDERS frame PUBLIC reweave::data nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)
target_compile_definitions(reweave_command_line PRIVATE REWEAVE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to compile, and runs once.
set_source_files_properties(frame/command.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)

reweave_program(reweave FOLDERS commands LINK reweave::command_line reweave::suites reweave::harness reweave::slt reweave::demos reweave::showplan)
target_sources(reweave PRIVATE main.cpp)
