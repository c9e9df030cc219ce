package limits

// SoundChannels is the most channels of one sound, as in FMOD.
const SoundChannels = 32
