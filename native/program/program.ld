/* Keeps a program's constructors and destructors from the dynamic linker, so that process.c can run them. The linker
   holds a lock meanwhile, and a constructor that launches a kernel would wait for that lock for ever. */
SECTIONS {
  .hipts_constructors : ALIGN(8) {
    hipts_constructors_begin = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*(.init_array))
    hipts_constructors_end = .;
  }
  .hipts_destructors : ALIGN(8) {
    hipts_destructors_begin = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
    KEEP(*(.fini_array))
    hipts_destructors_end = .;
  }
}
INSERT BEFORE .init_array;

ASSERT(DEFINED(main), "no file defines main");
