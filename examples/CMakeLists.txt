# A repository of your own can start as a copy of this folder.
cmake_minimum_required(VERSION 4.4)
project(experiments LANGUAGES CXX)

set(FOGBENCH_URL "" CACHE STRING "A git URL to build fogbench from, in place of an installed one")
set(FOGBENCH_TAG main CACHE STRING "The commit, tag or branch to take from that URL")

if(FOGBENCH_URL)
  include(FetchContent)
  FetchContent_Declare(fogbench GIT_REPOSITORY ${FOGBENCH_URL} GIT_TAG ${FOGBENCH_TAG})
  FetchContent_MakeAvailable(fogbench)
elseif(NOT TARGET fogbench::plugin)
  find_package(fogbench REQUIRED)
endif()

fogbench_add_plugin(example docking.cpp docking_lanes.cpp flat_search.cpp)

add_executable(one-episode one_episode.cpp)
fogbench_link_registries(one-episode)
