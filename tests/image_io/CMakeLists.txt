sylvite_test(image_io sylvite_frontend PNG::PNG JPEG::JPEG)
