fogbench_add_layer(kernels)
target_link_libraries(fogbench_kernels PUBLIC hwy::hwy Boost::headers fmt::fmt
                                       PRIVATE TBB::tbb Threads::Threads)
fogbench_publish(fogbench_kernels)
