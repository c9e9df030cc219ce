package limits

// Imported is the largest file that is put into an object.
const Imported = 512 << 20
