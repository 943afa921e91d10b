// Windows 10's random number function, for Wine 8, which has only the older one.
#include <windows.h>

// windows.h must come first.
#include <ntsecapi.h>

BOOL WINAPI ProcessPrng(BYTE* bytes, SIZE_T count) { return RtlGenRandom(bytes, (ULONG)count); }
