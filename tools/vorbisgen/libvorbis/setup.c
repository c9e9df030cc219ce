// Prints the setup header that libvorbis makes: setup CHANNELS RATE QUALITY.
#include <stdio.h>
#include <stdlib.h>
#include <vorbis/vorbisenc.h>

int main(int argc, char **argv) {
	vorbis_info info;
	vorbis_comment comment;
	vorbis_dsp_state state;
	ogg_packet identification, comments, setup;

	vorbis_info_init(&info);
	vorbis_comment_init(&comment);
	if (argc != 4 || vorbis_encode_init_vbr(&info, atol(argv[1]), atol(argv[2]), atof(argv[3])) ||
	    vorbis_analysis_init(&state, &info) ||
	    vorbis_analysis_headerout(&state, &comment, &identification, &comments, &setup))
		return 1;
	return fwrite(setup.packet, setup.bytes, 1, stdout) != 1;
}
