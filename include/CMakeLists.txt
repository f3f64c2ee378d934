# <pleach/strategy.hpp> and <pleach/attribute.hpp>: headers alone, on the standard library alone.
add_library(pleach_strategy INTERFACE)
add_library(pleach::strategy ALIAS pleach_strategy)
set_target_properties(pleach_strategy PROPERTIES EXPORT_NAME strategy)
target_compile_features(pleach_strategy INTERFACE cxx_std_20)

file(GLOB headers CONFIGURE_DEPENDS pleach/attribute.hpp pleach/strategy.hpp pleach/detail/deep_stack.hpp
  pleach/attribute/*.hpp pleach/shape/*.hpp pleach/strategy/*.hpp)
target_sources(pleach_strategy INTERFACE FILE_SET HEADERS BASE_DIRS ${CMAKE_CURRENT_SOURCE_DIR} FILES ${headers})
