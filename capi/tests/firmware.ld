/* The micro:bit's nRF51. QEMU's Cortex-M4 board has more at the same addresses. */
MEMORY
{
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}

ENTRY(reset)

SECTIONS
{
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
  .bss : { *(.data*) *(.bss*) . = ALIGN(8); stack_bottom = .; } > RAM
  /DISCARD/ : { *(.ARM.exidx*) }
}

stack_top = ORIGIN(RAM) + LENGTH(RAM);
