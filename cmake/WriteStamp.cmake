# Run as a script: writes the stamp that a program and its plug-ins must share into the C++ file
# OUTPUT. It has VERSION and a hash of the headers in SOURCE_DIR that a plug-in can include.
cmake_minimum_required(VERSION 4.4)
file(GLOB_RECURSE files
     ${SOURCE_DIR}/kernels/*.hpp ${SOURCE_DIR}/domains/*.hpp ${SOURCE_DIR}/solvers/*.hpp)
set(hashes "")
foreach(file IN LISTS files)
  file(SHA1 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 headers "${hashes}")
string(SUBSTRING ${headers} 0 8 headers)
configure_file(${SOURCE_DIR}/bench/startup/stamp.cpp.in ${OUTPUT} @ONLY)
