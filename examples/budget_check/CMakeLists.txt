# Fails the build when the textures are invalid or over budget.
cmake_minimum_required(VERSION 3.20)
project(game LANGUAGES NONE)

set(TEXTURE_FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/../content" CACHE PATH "Where the textures are")
set(TEXTURE_BUDGET 4MiB CACHE STRING "The limit on their estimated heap size")

find_program(D3DFOOTPRINT d3dfootprint REQUIRED)
add_custom_target(texture_budget ALL
  COMMAND "${D3DFOOTPRINT}" report "${TEXTURE_FOLDER}" --budget "${TEXTURE_BUDGET}" --top 3
  COMMENT "Checking the texture budget"
  VERBATIM)
