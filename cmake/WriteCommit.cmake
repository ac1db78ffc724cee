# Run as a script: writes the commit of SOURCE_DIR into the C++ file OUTPUT.
cmake_minimum_required(VERSION 4.4)
set(commit "")
if(EXISTS ${SOURCE_DIR}/.git)
  execute_process(COMMAND git -C ${SOURCE_DIR} describe --always --dirty --abbrev=12 --exclude=*
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT
     "namespace fogbench {\nconst char* commit() { return \"@commit@\"; }\n}\n" @ONLY)
