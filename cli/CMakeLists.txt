find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

reweave_library(command_line FOLDERS frame PUBLIC reweave::data nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)
target_compile_definitions(reweave_command_line PRIVATE REWEAVE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to compile, and runs once.
set_source_files_properties(frame/command.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)

reweave_library(view FOLDERS html report_page view PUBLIC reweave::campaign reweave::command_line reweave::showplan)
reweave_embed(reweave_view shared_assets html/assets)
reweave_embed(reweave_view report_page_assets report_page/assets)
reweave_embed(reweave_view trace_page_assets view/assets)

reweave_program(
  reweave
  FOLDERS commands
  LINK reweave_allocator
       reweave::campaign
       reweave::command_line
       reweave::demos
       reweave::harness
       reweave::showplan
       reweave::slt
       reweave::suites
       reweave::view)
target_sources(reweave PRIVATE main.cpp)

foreach(format IN ITEMS man bash)
  add_custom_command(OUTPUT reference.${format} COMMAND reweave reference ${format} > reference.${format} DEPENDS reweave)
endforeach()
add_custom_target(reference ALL DEPENDS reference.man reference.bash)
