# Or else GCC merges the instructions' jumps again, and keeps too much in registers across them.
target_compile_options(pleach_vm PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gcse -fno-crossjumping>)

# Fixed alignment makes the speed of the VM depend less on where the linker puts it.
target_compile_options(pleach_vm PRIVATE $<$<CXX_COMPILER_ID:GNU>:-falign-functions=64 -falign-jumps=32>)
