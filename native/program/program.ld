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

/* clang lists the function that registers a file's kernels after that file's constructors, which may need them. */
SECTIONS {
  .hipts_registration : {
    hipts_registration_begin = .;
    *(.text*.__hip_module_ctor)
    hipts_registration_end = .;
  }
}
INSERT BEFORE .text;

SECTIONS {
  .hipts_handle : ALIGN(8) {
    HIDDEN(hipts_linked_handle = .);
    QUAD(0)
  }
}
INSERT AFTER .data;

ASSERT(DEFINED(main), "no file defines main");
