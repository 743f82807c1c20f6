# The emulated machine's ROM. It loads the image, enters long mode with AVX-512, and calls a function.
# Only invalid instructions have a handler, so any other fault stops the machine.

.pushsection .rodata.precast_boot_rom, "a"
.globl precast_boot_rom
precast_boot_rom:

.code16
    lgdtl %cs:(.Lsegments - precast_boot_rom)
    mov $1, %eax
    mov %eax, %cr0
    ljmpl $8, ${ROM} + (.Lprotected - precast_boot_rom)

.code32
.Lprotected:
    mov $16, %eax
    mov %eax, %ds
    mov %eax, %es

    # The image is the first ATA disk. It is read 256 sectors at a time, until that fails.
    mov ${IMAGE}, %edi
    xor %ebx, %ebx
.Lnext_sectors:
    mov $0x1f2, %edx
.irp byte, $0, $0, %bl, %bh, $0xe0, $0x20   # the count, the address, the disk and the command
    mov \byte, %al
    out %al, %dx
    inc %edx
.endr
    inc %ebx
    mov $256, %esi
.Lnext_sector:
    mov $0x1f7, %edx
    in %dx, %al
    test $0x80, %al             # busy
    jnz .Lnext_sector
    test $1, %al                # failed
    jnz .Lloaded
    mov $0x1f0, %edx
    mov $128, %ecx
    rep insl
    dec %esi
    jnz .Lnext_sector
    jmp .Lnext_sectors

.Lloaded:
    mov $0x40620, %eax          # PAE, SSE and XSAVE
    mov %eax, %cr4
    mov ${IMAGE}, %eax
    mov %eax, %cr3
    mov $0xc0000080, %ecx       # EFER: long mode and `syscall`
    mov $0x101, %eax
    xor %edx, %edx
    wrmsr
    mov $0x80010023, %eax       # paging, write protection and the FPU
    mov %eax, %cr0
    ljmp $24, ${ROM} + (.Llong - precast_boot_rom)

.code64
.Llong:
    lidt .Linterrupts(%rip)
    mov $40, %ecx
    ltr %cx
    xor %ecx, %ecx              # XCR0: all registers up to AVX-512's
    mov $0xe7, %eax
    xsetbv
    mov $0xc0000081, %ecx       # STAR: the segments after a `syscall`
    mov $24, %edx
    wrmsr
    xor %edx, %edx
    mov $0xc0000082, %ecx       # LSTAR
    lea .Lsystem_call(%rip), %rax
    wrmsr
    mov $0xc0000100, %ecx       # the base of FS
    mov .Lthread(%rip), %eax
    mov .Lthread + 4(%rip), %edx
    wrmsr
    fninit
    mov .Lstack(%rip), %rsp
    mov .Largument(%rip), %rdi
    call *.Lfunction(%rip)
.Lstop:
    int3

# `write` goes to the port that Bochs prints. `tgkill` is an abort, and all others fail with ENOSYS.
.Lsystem_call:
    cmp $234, %eax
    je .Lstop
    cmp $1, %eax
    mov $-38, %rax
    jne 2f
    mov %rcx, %r11
    mov %rdx, %rax
    mov %rdx, %rcx
    mov $0xe9, %edx
    rep outsb
    mov %rax, %rdx
    sub %rax, %rsi
    mov %r11, %rcx
2:  jmp *%rcx

# Moves the vectors and masks to the top of the stack, or back.
.macro precast_move_vectors restores
.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
.if \restores
    vmovdqu64 64 * \n(%rsp), %zmm\n
.else
    vmovdqu64 %zmm\n, 64 * \n(%rsp)
.endif
.endr
.irp n, 0,1,2,3,4,5,6,7
.if \restores
    kmovq 2048 + 8 * \n(%rsp), %k\n
.else
    kmovq %k\n, 2048 + 8 * \n(%rsp)
.endif
.endr
.endm

# Lays out `Registers` below what the processor has pushed, which starts with the instruction.
.Linvalid_instruction:
.irp register, %r15, %r14, %r13, %r12, %r11, %r10, %r9, %r8, %rdi, %rsi, %rbp
    push \register
.endr
    push 8 * 14(%rsp)           # the interrupted code's own stack
.irp register, %rbx, %rdx, %rcx, %rax
    push \register
.endr
    sub $2048 + 64, %rsp
    precast_move_vectors 0
    mov %rsp, %rdi
    push %rax                   # aligns the stack
    call *.Lhandler(%rip)
    pop %rcx
    test %al, %al
    jnz 3f
    lidt .Lno_interrupts(%rip)  # so that the machine stops at the instruction itself
3:  precast_move_vectors 1
    add $2048 + 64, %rsp
.irp register, %rax, %rcx, %rdx, %rbx, %rbp, %rbp, %rsi, %rdi, %r8, %r9, %r10, %r11, %r12, %r13, %r14, %r15
    pop \register
.endr
    iretq

# Code and data of 32 bits, the same of 64 bits, and the task.
.Ldescriptors:
    .quad 0, 0x00cf9b000000ffff, 0x00cf93000000ffff, 0x00af9b000000ffff, 0x00cf93000000ffff
    .word 103, .Ltask - precast_boot_rom, 0x89ff, 0xff00, 0, 0, 0, 0
.Lsegments:
    .word .Lsegments - .Ldescriptors - 1
    .long {ROM} + (.Ldescriptors - precast_boot_rom)

# The handler has a stack of its own, which spares what lies just below the interrupted one.
.Lgates:
    .skip 6 * 16
    .word .Linvalid_instruction - precast_boot_rom, 24, 0x8e01, 0xffff, 0, 0, 0, 0
.Linterrupts:
    .word .Linterrupts - .Lgates - 1
    .quad {ROM} + (.Lgates - precast_boot_rom)
.Lno_interrupts:
    .skip 10

# The words that `run` fills in. The first lies where the task has the stack for interrupts.
.org precast_boot_rom + {START} - 36
.Ltask: .skip 36 + 8
.Lhandler: .skip 8
.Lstack: .skip 8
.Lfunction: .skip 8
.Largument: .skip 8
.Lthread: .skip 8

# Where a processor starts.
.org precast_boot_rom + {ROM_BYTES} - 16
.code16
    ljmp $0xf000, $0
.org precast_boot_rom + {ROM_BYTES}

.code64
.popsection
