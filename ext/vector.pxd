# A function that returns `vectorised` returns nothing, and is compiled twice where the loader can
# choose between the copies: for AVX2 and for any CPU. Both round alike, since neither fuses a
# multiplication with an addition.

cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__)
    #define VECTORISED __attribute__((target_clones("avx2", "default"))) void
    #else
    #define VECTORISED void
    #endif
    """
    ctypedef void vectorised "VECTORISED"
